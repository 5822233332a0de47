"""Show people's text as text. A Markdown image in a bio would tell its author who is looking."""

import re

import streamlit as st

from core.errors import InputError

_WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """Text for anything that reads Markdown: on one line, with nothing left to become an image, link or icon."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Escapes do not stop addresses becoming links, nor ":smile:" a picture; an invisible character does.
    return re.sub(r"(\\:(?=\S)|(?<=\w)\\@|(?i:www)(?=\\\.))", rf"\1{_WORD_JOINER}", escaped)


def show_error(error: InputError) -> None:
    st.error(plain(error), icon=":material/error:")
