"""Loads the native library on a thread that lasts as long as the process. This must come before its import.

The library's allocator, mimalloc, takes the thread that loads it for the main thread. If that thread ends, as each of
marimo's and Streamlit's does, the process crashes when the system gives its identity to a new one.
"""

import threading
from importlib.util import find_spec


def load_and_stay(path: str, is_loaded: threading.Event) -> None:
    import ctypes

    try:
        ctypes.CDLL(path)
    finally:
        is_loaded.set()
    threading.Event().wait()


def load() -> None:
    if threading.current_thread() is threading.main_thread():
        return

    if library := find_spec(f"{__package__}._native"):
        is_loaded = threading.Event()
        threading.Thread(target=load_and_stay, args=(library.origin, is_loaded), daemon=True).start()
        is_loaded.wait()


load()
