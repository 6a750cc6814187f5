"""The real model, downloaded once into the checkout and shared by every scratch HOME."""

from pathlib import Path

from attic import Attic, Settings

_KEPT = Settings(data_dir=Path(__file__).parents[2] / ".cache")


def model_folder():
    """Raises AtticError where it cannot be had."""
    user = Attic.user(_KEPT)
    user.data_dir.mkdir(exist_ok=True)
    with user.lock(user.data_dir / "lock", 600):
        user.install_model()
    return user.data_dir / "model"


def with_model(attic):
    Attic.user(attic.settings).install_model(model_folder())
    attic.finder.embed()
