"""The settings page for providers and keys."""

from lathe.ui.providers.page import ProvidersPage

__all__ = ["ProvidersPage"]
