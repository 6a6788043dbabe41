import pytest

from obie import ObieError
from obie.extras import require


def test_a_missing_library_gives_the_install_command():
    require("json", "frames", "A data frame")
    with pytest.raises(ObieError, match=r'A data frame needs absent_library\. .* -m pip install "obie\[frames\]"`'):
        require("absent_library", "frames", "A data frame")
