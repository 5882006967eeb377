"""Three renderers of one scene: matplotlib's Agg, Pillow and resvg."""

import io
from dataclasses import dataclass, field

import numpy as np
import resvg_py
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image, ImageDraw

from .shapes import Points

Color = tuple[int, int, int]


@dataclass
class Stroke:
    """One path of a scene, in pixels."""

    points: Points  # in pixels
    color: Color
    width: float
    closed: bool = False
    filled: bool = False


@dataclass
class Scene:
    """What a painter is asked to draw."""

    width: int
    height: int
    ground: Color
    join: str
    strokes: list[Stroke] = field(default_factory=list)


def agg(scene: Scene, smooth: bool = True) -> Image.Image:
    """Paint a scene with Matplotlib's Agg renderer."""
    renderer = RendererAgg(scene.width, scene.height, 72)  # type: ignore[no-untyped-call,unused-ignore]
    for stroke in scene.strokes:
        context = renderer.new_gc()
        color = (stroke.color[0] / 255, stroke.color[1] / 255, stroke.color[2] / 255)
        context.set_foreground(color)
        context.set_linewidth(0 if stroke.filled else stroke.width)
        context.set_joinstyle("round" if scene.join == "round" else "miter")
        context.set_capstyle("round" if scene.join == "round" else "butt")
        context.set_antialiased(smooth)
        context.set_snap(False)
        points = np.append(stroke.points, stroke.points[0]) if stroke.closed else stroke.points
        path = Path(np.column_stack([points.real, scene.height - points.imag]), closed=stroke.closed)
        renderer.draw_path(context, path, Affine2D(), color if stroke.filled else None)  # type: ignore[no-untyped-call,unused-ignore]
    layer = Image.fromarray(np.asarray(renderer.buffer_rgba()).copy())  # type: ignore[no-untyped-call,unused-ignore]
    return Image.alpha_composite(Image.new("RGBA", layer.size, scene.ground), layer).convert("RGB")


def pillow(scene: Scene, smooth: bool = True) -> Image.Image:
    """Paint a scene with Pillow."""
    scale = 1 if not smooth else 4 if scene.width <= 512 else 2
    image = Image.new("RGB", (scene.width * scale, scene.height * scale), scene.ground)
    pen = ImageDraw.Draw(image)
    for stroke in scene.strokes:
        points = [(point.real, point.imag) for point in (stroke.points * scale).tolist()]
        if stroke.filled:
            pen.polygon(points, fill=stroke.color)
        else:
            width = max(1, round(stroke.width * scale))
            pen.line(points + points[: 2 * stroke.closed], stroke.color, width, joint="curve")
    return image.resize((scene.width, scene.height), Image.Resampling.LANCZOS)


def svg(scene: Scene) -> Image.Image:
    """Paint a scene by rendering it as SVG."""
    parts = [f'<rect width="100%" height="100%" fill="rgb{scene.ground}"/>']
    for stroke in scene.strokes:
        points = " ".join(f"{point.real:.3f},{point.imag:.3f}" for point in stroke.points)
        paint = f'fill="rgb{stroke.color}"' if stroke.filled else f'fill="none" stroke="rgb{stroke.color}"'
        pen = f'stroke-width="{stroke.width}" stroke-linejoin="{scene.join}"'
        parts.append(f'<{"polygon" if stroke.closed else "polyline"} points="{points}" {paint} {pen}/>')
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{scene.width}" height="{scene.height}">'
    png = resvg_py.svg_to_bytes(svg_string=f"{head}{''.join(parts)}</svg>", skip_system_fonts=True)
    return Image.open(io.BytesIO(bytes(png))).convert("RGB")
