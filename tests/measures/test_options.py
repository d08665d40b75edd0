import msgspec
import numpy as np
import pytest

from mlpaudit import InputError
from mlpaudit.measures.names import resolve
from mlpaudit.measures.options import Convention, Options, validated


class Sizes(msgspec.Struct, forbid_unknown_fields=True):
    layer_sizes: tuple[int, ...] = (1,)

    def __post_init__(self):
        if not self.layer_sizes:
            raise InputError("there are no layers.")


def test_none_keeps_the_default_and_numpy_numbers_are_numbers():
    assert validated(Options, {"beta": np.float32(2), "bins": None}) == Options(beta=2)


def test_a_convention_leaves_the_other_options_alone():
    chosen = Options(beta=2).under(Convention("zero", "truth"))
    assert chosen == Options(beta=2, undefined="zero", classes="truth")


@pytest.mark.parametrize(
    ("kind", "values", "where", "message"),
    [
        (Options, {"top_k": 0}, (), "--top-k cannot be 0: Expected int >= 1."),
        (Sizes, {"layer_sizes": ["a"]}, ("here, ",), "here, layer_sizes cannot be ['a']: Expected"),
        (Sizes, {"layer_sizes": [1, [2]]}, (), "--layer-sizes cannot be [1, [2]]: Expected"),
        (Sizes, {"depth": 1}, (), "Object contains unknown field depth."),
        (Sizes, {"layer_sizes": []}, (), "there are no layers."),
    ],
)
def test_a_bad_value_is_refused_by_its_flag_s_name(kind, values, where, message):
    with pytest.raises(InputError) as refusal:
        validated(kind, values, *where)
    assert str(refusal.value).startswith(message)


def test_an_array_is_not_taken_for_one_number():
    with pytest.raises(InputError, match=r"^--beta cannot be array"):
        validated(Options, {"beta": np.array([1.0, 2.0])})


def test_a_measure_s_name_must_be_text():
    with pytest.raises(InputError, match="not a list"):
        resolve(["f1"])


def test_a_scalar_with_no_axes_to_speak_of_is_a_number():
    class Scalar:
        def item(self):
            return 2.0

    assert validated(Options, {"beta": Scalar()}).beta == 2
