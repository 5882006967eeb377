import itertools

import datasets
import pytest
from datasets.distributed import split_dataset_by_node

import infinite_world
from infinite_world_generator.tasks import blocks, streams


def first(rows, count):
    return list(itertools.islice(rows, count))


def plain(row):
    return {**row, "image": row["image"].tobytes()}


def test_sample_stream_build_and_prompts_agree(built):
    stored = datasets.load_dataset(str(built), "3-9")["zero_shot"]
    stream = infinite_world.stream("3-9", split="zero_shot")
    assert isinstance(stream, datasets.IterableDataset) and stream.features == stored.features
    for index, row, streamed, prompt in zip(range(40), stored, stream, infinite_world.prompts(), strict=False):
        assert row == streamed == infinite_world.sample("3-9", "zero_shot", index)
        assert (prompt["id"], prompt["caption"], prompt["count"]) == (row["id"], row["caption"], row["count"])
    assert infinite_world.sample(index=10**12)["id"] == f"train-{10**12}"


@pytest.mark.parametrize("start", ["fork", "spawn"])
@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.extra
def test_every_worker_yields_rows_of_its_own(torch, start, shuffled):
    stream = split_dataset_by_node(infinite_world.stream(), 1, 3)
    stream = stream.shuffle(seed=1, buffer_size=8) if shuffled else stream
    loader = torch.utils.data.DataLoader(
        stream.select_columns("id"), 4, num_workers=2, multiprocessing_context=start, timeout=120
    )
    batches = [batch["id"] for batch in first(loader, 10)]
    assert len({name for batch in batches for name in batch}) == 40
    taken = [{int(name[6:]) // blocks.BLOCK_ROWS for batch in batches[n::2] for name in batch} for n in (0, 1)]
    assert not taken[0] & taken[1]


def test_no_rank_draws_the_rows_of_another(monkeypatch, ranks=3):
    drawn, real = [], streams.make_row
    monkeypatch.setattr(streams, "make_row", lambda *key: drawn.append(key[-1]) or real(*key))
    parts = [first(split_dataset_by_node(infinite_world.stream(), rank, ranks), 20) for rank in range(ranks)]
    assert len({row["id"] for part in parts for row in part}) == len(drawn) == 20 * ranks


def test_a_stream_resumes():
    stream = infinite_world.stream(seed=3)
    rows = iter(stream)
    first(rows, 25)
    resumed = infinite_world.stream(seed=3)
    resumed.load_state_dict(stream.state_dict())
    assert [plain(row) for row in first(resumed, 5)] == [
        plain(infinite_world.sample(index=n, seed=3)) for n in range(25, 30)
    ]


def indices_of(**source):
    for block in source["blocks"]:
        yield from ({"id": block * blocks.BLOCK_ROWS + index} for index in range(blocks.BLOCK_ROWS))


@pytest.mark.parametrize(
    "arrange",
    [
        lambda rows: rows.shuffle(seed=0, buffer_size=10),
        lambda rows: split_dataset_by_node(rows, 1, 3),
        lambda rows: split_dataset_by_node(rows, 2, 4).shuffle(seed=5, buffer_size=1),
        lambda rows: rows.shard(7, 3),
    ],
)
def test_blocks_give_the_order_and_take_the_state_of_a_plain_generator(arrange):
    """Users have seeds and checkpoints from streams that were made with `from_generator`."""
    numbers = list(range(120))
    theirs = arrange(datasets.IterableDataset.from_generator(indices_of, gen_kwargs={"blocks": numbers}))
    ours = arrange(datasets.IterableDataset(blocks.Blocks(numbers)))
    assert first(ours, 30) == first(theirs, 30)
    state = theirs.state_dict()
    ours.load_state_dict(state), theirs.load_state_dict(state)
    assert first(ours, 30) == first(theirs, 30)


@pytest.mark.extra
def test_a_fixed_set_is_the_same_with_any_number_of_workers(torch):
    def ids(rows, workers):
        loader = torch.utils.data.DataLoader(rows, 4, num_workers=workers, collate_fn=list)
        return [row["id"] for batch in loader for row in batch]

    taken, wanted = infinite_world.stream().take(24), [f"train-{index:06}" for index in range(24)]
    fixed = datasets.Dataset.from_list(list(taken), features=taken.features)
    assert ids(fixed, 0) == ids(fixed, 2) == ids(taken, 0) == wanted
    assert len(set(shared_out := ids(taken, 2))) == 24 and set(shared_out) != set(wanted)


@pytest.mark.extra
def test_torch_format_batches(torch):
    stream = infinite_world.stream().select_columns(["image", "caption"]).with_format("torch")
    batch = next(iter(torch.utils.data.DataLoader(stream, 8)))
    assert batch["image"].shape == (8, 3, 64, 64) and infinite_world.score(batch["image"], batch["caption"]).zsi == 100


@pytest.mark.parametrize(("arguments", "cause"), [({"split": "test"}, "splits"), ({"seed": -1}, "seed")])
def test_mistakes_are_refused_at_once(arguments, cause):
    for function in (infinite_world.sample, infinite_world.stream):
        with pytest.raises(infinite_world.InfiniteWorldError, match=cause):
            function(**arguments)
