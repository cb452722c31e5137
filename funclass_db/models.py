"""The peewee models, for users' own queries inside `with db.models():`."""

from .store.models import *  # noqa: F403
