"""A model's images are taken from a Parquet file or a dataset with an image column, a few rows at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from infinite_world_evaluator.support.errors import ImageError, InfiniteWorldError

from .samples import Content, Sample, Source

BUFFER_BYTES = 2**20  # with no buffer, Arrow reads a row group's whole column at once


def of_parquet(path: Path) -> Source:
    """Open the images in one Parquet file, without loading the whole of it."""
    import datasets
    import pyarrow as pa
    import pyarrow.parquet as pq

    def rows() -> Iterator[dict[str, Any]]:
        try:
            for group in range(file.num_row_groups):
                for batch in file.iter_batches(64, row_groups=[group], use_threads=False):
                    yield from batch.to_pylist()
        except (pa.ArrowException, OSError) as error:
            raise InfiniteWorldError(f"{path} is damaged: {error}") from None

    try:
        file = pq.ParquetFile(path, buffer_size=BUFFER_BYTES, pre_buffer=False)
    except pa.ArrowException as error:
        raise InfiniteWorldError(f"{path} is not a Parquet file: {error}") from None
    features = datasets.Features.from_arrow_schema(file.schema_arrow)
    return Source(_samples(rows(), features, _image_column(features, str(path))), file.metadata.num_rows)


def of_dataset(name: str, config: str | None, split: str | None) -> Source:
    """Stream the images of a dataset on the Hub or in a local folder. `split` is needed if it has several."""
    import datasets

    try:
        splits = datasets.load_dataset(name, config, streaming=True)
    except (OSError, ValueError) as error:
        raise InfiniteWorldError(f"{name} is no folder of images, and cannot be loaded as a dataset: {error}") from None
    if split not in splits and (split is not None or len(splits) > 1):
        raise InfiniteWorldError(f"{name} has the splits {', '.join(splits)}; choose one with --split")
    return of_split(splits[split or next(iter(splits))], name)


def of_split(data: Any, name: str) -> Source:
    """Open one split of a dataset, stored or streamed. Errors call it `name`."""
    features = data.features or {}
    column = _image_column(features, name)
    stream = data.to_iterable_dataset() if hasattr(data, "to_iterable_dataset") else data
    return Source(_samples(stream.with_format(None).decode(False), features, column))


def _image_column(features: Any, name: str) -> str:
    import datasets

    columns = [
        column
        for column, kind in features.items()
        if isinstance(kind, datasets.Image)
        or (isinstance(kind, dict) and "bytes" in kind)
        or "binary" in str(getattr(kind, "dtype", ""))
    ]
    if "image" not in columns and len(columns) != 1:
        raise InfiniteWorldError(f"{name} needs one image column, or one named 'image'; it has {', '.join(features)}")
    return "image" if "image" in columns else str(columns[0])


def _samples(rows: Iterable[dict[str, Any]], features: Any, column: str) -> Iterator[Sample]:
    labels = {name: kind.names for name, kind in features.items() if hasattr(kind, "names")}
    for number, row in enumerate(rows):
        image = row.pop(column)
        image = image if isinstance(image, dict) else {"bytes": image}
        # A path in a stranger's table is never opened, unless it is a file of the same Hub repository.
        content: Content = image.get("bytes") or _fetched(str(image.get("path")))
        row |= {name: names[row[name]] if row[name] in range(len(names)) else None for name, names in labels.items()}
        name = f"row {number}" + (f"/{Path(image['path']).name}" if image.get("path") else "")
        yield Sample(name, lambda content=content: content, {key.lower(): row[key] for key in row})  # type: ignore[misc]


def _fetched(path: str) -> Content:
    from huggingface_hub import HfFileSystem

    if not path.startswith("hf://datasets/"):
        return ImageError("its row holds no image bytes")
    try:
        return bytes(HfFileSystem().read_bytes(path))
    except OSError as error:
        return ImageError(f"it cannot be downloaded: {error}")
