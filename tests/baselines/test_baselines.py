"""Each real script for a few steps, and what makes each model itself."""

import json
from pathlib import Path

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="the baselines need the `dev` extra")
pytestmark = [pytest.mark.extra, pytest.mark.filterwarnings("ignore:.*found in sys.modules")]

from transformers import BertConfig, BertModel, BertTokenizer

import infinite_world
from baselines import attngan, gan_cls, proactive
from baselines.common.cover import to_ink
from baselines.common.data import Data
from baselines.common.interpolation import interpolation_weights
from baselines.gans.adversarial import Text
from baselines.gans.attentive import WordAttention
from baselines.gans.damsm import damsm_loss, word_match
from baselines.one_shot import fast_weights
from baselines.strokes import pen


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("runs")


@pytest.fixture(scope="module")
def data(out):
    return Data(out / "data-1", "3-9", 1)


@pytest.fixture(scope="module")
def encoder(out, data):
    """A tiny untrained sentence encoder, in the form of the real one."""
    words = sorted({word for caption in data.captions for word in caption.replace("-", " ").replace(",", "").split()})
    (out / "encoder").mkdir()
    (out / "encoder/vocab.txt").write_text("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]))
    BertTokenizer.from_pretrained(out / "encoder").save_pretrained(out / "encoder")
    config = BertConfig(vocab_size=200, hidden_size=32, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8)
    BertModel(config).save_pretrained(out / "encoder")
    return str(out / "encoder")


def test_the_scripts_train_and_their_results_are_gathered(script, out, encoder):
    tiny = ("--per-class", 2, "--epochs", 2, "--out", out)
    script("gan_cls", *tiny, "--warm-epochs", 1, "--encoder", encoder)
    script("attngan", "narrow", *tiny, "--warm-epochs", 1, "--blocks", 1)
    for gate in ("always", "paper", "never"):
        script("proactive", *tiny, "--gate", gate, "--candidates", 4)
    script("proactive", *tiny, "--no-search")
    script("metanet", "--epochs", 1, "--episodes", 3, "--tested", 5, "--out", out)
    places = ("--runs", out, "--results", "results", "--pictures", "pictures")
    script("results", *places)
    script("caption_study", *places, "--per-class", 2, "--encoder", encoder)
    runs = {path.stem: json.loads(path.read_text()).get("runs") for path in Path("results").glob("*.json")}
    for name in ("gan_cls", "attngan"):
        first, second = runs[name][0]["curve"]
        assert "discriminator" not in first["losses"] and np.isfinite(second["losses"]["discriminator"])
        assert (second["seen"]["n"], second["held_out"]["n"]) == (180, 72)
    names = [run["name"] for run in runs["proactive"]]
    assert names == [f"proactive-{it}" for it in ("always", "always-interpolation", "never", "paper")]
    # The rows differ only in W* of the classes that have no rows.
    weights = [torch.load(out / name / "seed0/checkpoint.pt", weights_only=True)["model"] for name in names]
    is_solved = weights[2]["w_star"].any(1)
    assert is_solved.sum() == 12 and not torch.equal(weights[0]["w_star"], weights[1]["w_star"])
    for each in weights:
        each["w_star"] = each["w_star"][is_solved]
    assert all(torch.equal(each[key], weights[0][key]) for each in weights for key in each)
    assert 0 <= runs["metanet"][0]["accuracy"] <= 1 and len(list(Path("pictures").iterdir())) >= 4

    # Another machine's runs join these, and a run that is gathered again replaces its record.
    Path("results/metanet.json").write_text(json.dumps({"runs": [runs["metanet"][0] | {"seed": n} for n in (7, 0)]}))
    script("results", *places)
    script("results", "--runs", "nothing", *places[2:])
    assert [run["seed"] for run in json.loads(Path("results/metanet.json").read_text())["runs"]] == [0, 7]
    assert json.loads(Path("results/gan_cls.json").read_text())["runs"] == runs["gan_cls"]


def test_a_resumed_run_ends_as_an_unbroken_one(script, encoder):
    tiny = ("--per-class", 1, "--scored", 1, "--warm-epochs", 1, "--encoder", encoder)
    for folder, epochs in (("whole", 3), ("broken", 2), ("broken", 3)):
        script("gan_cls", *tiny, "--out", folder, "--epochs", epochs)
    whole, broken = (np.load(f"{it}/gan_cls/seed0/samples-003.npz")["zero_shot"] for it in ("whole", "broken"))
    assert whole.any() and np.array_equal(whole, broken)
    with pytest.raises(SystemExit, match="another rate"):
        script("gan_cls", *tiny, "--out", "broken", "--rate", 1)


def test_an_old_checkpoint_resumes_unless_it_is_of_the_frozen_control(script):
    tiny = ("--per-class", 1, "--scored", 1, "--candidates", 2)
    for gate in ("always", "never"):
        script("proactive", *tiny, "--gate", gate, "--epochs", 1)
        state = torch.load(path := f"runs/proactive-{gate}/seed0/checkpoint.pt", weights_only=True)
        del state["run"]["format"], state["run"]["name"], state["run"]["settings"]["search"]
        torch.save(state, path)
    script("proactive", *tiny, "--epochs", 2)
    assert len(json.loads(Path("runs/proactive-always/seed0/run.json").read_text())["curve"]) == 2
    with pytest.raises(SystemExit, match="another gate"):
        script("proactive", *tiny, "--gate", "never", "--epochs", 2)


def test_mismatched_captions_enter_the_discriminators_loss(data, out, encoder):
    model = gan_cls.GanCls(gan_cls.GanClsSettings(out=out, encoder=encoder), data)
    batch = next(data.batches(16))
    wrong = data.mismatched(batch)
    assert (data.caption_classes[wrong] != batch.classes).any(1).all()
    ink, wrong_text = to_ink(data.images(batch.rows)), model.text(wrong).sentence.requires_grad_()
    critic, generator = model.contest([ink], [ink], model.text(batch.captions).sentence, wrong_text)
    assert torch.autograd.grad(critic, wrong_text, retain_graph=True)[0].abs().sum(1).min() > 0
    assert torch.autograd.grad(generator, wrong_text, allow_unused=True) == (None,)


def test_attention_ignores_padding():
    torch.manual_seed(0)
    padding = torch.arange(6) >= torch.tensor([[2], [6], [4]])
    text = Text(torch.randn(3, 8), torch.randn(3, 6, 8), padding)
    padded, reworded = (text._replace(words=text.words + 9 * where[..., None]) for where in (padding, ~padding))
    attention, hidden, regions = WordAttention(8, 5), torch.randn(3, 5, 4, 4), torch.randn(3, 16, 8)
    for function in (lambda it: attention(hidden, it), lambda it: word_match(regions, it)):
        assert torch.allclose(function(text), function(padded)) and not torch.allclose(
            function(text), function(reworded)
        )


def test_the_damsm_loss_prefers_the_right_pairs():
    vectors, classes = torch.eye(4), torch.arange(4)[:, None]
    text = Text(vectors, vectors[:, None], torch.zeros(4, 1, dtype=torch.bool))
    right, wrong = (damsm_loss(it[:, None], it, text, classes) for it in (vectors, vectors.roll(1, 0)))
    assert right < 0.01 and wrong > 10


def test_the_papers_preset_draws_three_stages_up_to_256():
    settings = attngan.PRESETS["paper"][1]
    data = Data(Path("data"), settings.world, 1)
    model = attngan.AttnGan(settings, data)
    drawn = model.generator(model.text(torch.arange(2)), torch.randn(2, settings.noise))
    assert [it.shape[-1] for it in drawn.logits] == [64, 128, 256]
    assert set(model.learn(next(data.batches(2)), data)) == {"discriminator", "generator"}


def test_fast_weights_come_from_gradients_and_carry_the_labels():
    torch.manual_seed(0)
    network, support, labels = fast_weights.MetaNetwork(64, 5), torch.randn(5, 64), torch.arange(5)
    first = network.base.unflatten(network.base.gradients(support, labels)[0])
    outputs = network.base(support[:1], [torch.zeros_like(it) for it in first])
    expected = torch.autograd.grad(torch.nn.functional.cross_entropy(outputs, labels[:1]), list(network.base.slow))
    assert all(torch.allclose(*pair, atol=1e-5) for pair in zip(first, expected, strict=True))
    for order in (labels, labels.flip(0)):
        assert network(support, order, support).argmax(1).tolist() == order.tolist()


def test_the_pen_can_say_every_figure(data):
    strokes = pen.to_strokes(data.vertices, (data.classes[:, 0] > 0).tolist())
    torch.manual_seed(0)
    images = pen.render(strokes, to_ink(data.images(torch.arange(90))).color, 128)
    assert infinite_world.score(images, data.splits["train"]).exact >= 0.95


def test_the_proactive_step_sets_only_classes_that_have_no_rows(data):
    model = proactive.Proactive(proactive.ProactiveSettings(candidates=4), data)
    for batch in data.batches(16, model.rows):
        model.learn(batch, data)
    before = model.w_star.detach().clone()
    assert model.is_solved.sum() == 12 and torch.equal(before.any(1), model.is_solved)
    model.propose()
    assert torch.equal((model.w_star != before).any(1), ~model.is_solved)


def test_interpolation_is_exact_on_a_straight_line():
    for offsets in (torch.tensor([-2.0, -1, 1, 2, 4]), torch.tensor([-6.0, -5, -4, -2, -1])):
        assert interpolation_weights(offsets) @ (7 + 3 * offsets) == pytest.approx(7, abs=1e-3)
