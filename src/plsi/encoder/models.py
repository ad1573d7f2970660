"""Load a sentence-transformers model, and find the prompt that it expects."""

import os
import re
import sys
from typing import Any

from plsi.errors import InputError, import_extra

# Models that were trained with a prompt, but whose files do not declare it. Their makers' model cards
# prescribe these prompts for comparing texts of one kind with each other.
_UNDECLARED_PROMPTS = {
    r"\be5\b.*\binstruct\b": "Instruct: Retrieve semantically similar text\nQuery: ",
    r"\be5\b": "query: ",
    r"\bnomic embed text\b": "clustering: ",
}


def _is_on_disk(name: str) -> bool:
    hub = import_extra("huggingface_hub", "encoder")
    if os.path.exists(name):
        return True
    repositories = [name] if "/" in name else [f"sentence-transformers/{name}", name]
    return any(hub.try_to_load_from_cache(one, "modules.json") for one in repositories)


def _open(name: str, device: str, *, download: bool) -> Any:
    library = import_extra("sentence_transformers", "encoder")
    logging = import_extra("transformers", "encoder").logging
    had_bars = logging.is_progress_bar_enabled()
    if not (download and sys.stderr.isatty()):
        logging.disable_progress_bar()
    try:
        return library.SentenceTransformer(name, device=device, local_files_only=not download)
    finally:
        if had_bars:
            logging.enable_progress_bar()


def load_model(name: str, *, gpu: bool) -> Any:
    """The model of that name or folder. Only a model that is not on disk makes it use the network."""
    import_extra("sentence_transformers", "encoder")
    device = import_extra("sentence_transformers.util", "encoder").get_device_name() if gpu else "cpu"
    if gpu and device == "cpu":
        raise InputError("PyTorch finds no GPU; install its CUDA build, or leave out --gpu")
    try:
        if _is_on_disk(name):
            try:
                return _open(name, device, download=False)
            except OSError:  # A download that was cut short is taken up again below.
                if os.path.exists(name):
                    raise
        print(f"downloading the encoder {name} from Hugging Face; this is done once", file=sys.stderr)
        return _open(name, device, download=True)
    except Exception as error:  # The libraries under it raise many kinds.
        cause = " ".join(str(error).split())
        raise InputError(f"the encoder {name} cannot be loaded: {cause:.200}") from error


def prompt_of(name: str, model: Any) -> str:
    """What the model expects before a text that is compared with others of its kind."""
    declared = {task.lower(): prompt for task, prompt in model.prompts.items() if prompt}
    for task in ((model.default_prompt_name or "").lower(), "clustering", "sts"):
        if task in declared:
            return declared[task]
    # A model that marks only queries, as for a search, takes other texts bare.
    if "query" in declared and declared.keys() & {"document", "passage"}:
        return declared["query"]
    words = re.sub(r"[\W_]+", " ", os.path.basename(os.path.normpath(name)).lower())
    return next((prompt for family, prompt in _UNDECLARED_PROMPTS.items() if re.search(family, words)), "")
