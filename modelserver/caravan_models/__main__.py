"""Starts the server: python -m caravan_models MODEL."""

import argparse
import gc
import os
import socket

from .lifetime import exit_if_unavailable, exit_with_stdin


def main() -> None:
    parser = argparse.ArgumentParser(prog="caravan_models", epilog="If CARAVAN_API_KEY is set, requests must carry it.")
    parser.add_argument("model", help="a name on Hugging Face, or a folder")
    parser.add_argument("--revision", help="a branch, tag or commit on Hugging Face; it is served as MODEL@REVISION")
    parser.add_argument("--precision", choices=["float32", "bfloat16", "float16"], help="float32 if that fits")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000, help="0 takes a free one; it is printed once the model is up")
    parser.add_argument("--exit-with-stdin", action="store_true", help="exit when standard input closes")
    parser.add_argument("--trust-remote-code", action="store_true", help="run the Python that comes with the model")
    args = parser.parse_args()
    if args.exit_with_stdin:
        exit_with_stdin()

    # Large tensors get large pages. With small ones, a tenth of a pass goes on faulting them in.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    gc.disable()  # Nearly all that importing makes is kept, so collecting would only slow the start.
    # Importing torch takes seconds, during which the parent may already be gone.
    import transformers
    import uvicorn

    from .app import create_app
    from .loading import load

    transformers.logging.set_verbosity_error()
    name = f"{args.model}@{args.revision}" if args.revision else args.model
    with exit_if_unavailable():
        model = load(name, precision=args.precision, trust_remote_code=args.trust_remote_code)
        app = create_app(model, os.environ.get("CARAVAN_API_KEY", ""))
    gc.freeze()  # Or each collection, of which a large call has many, would walk all of torch and transformers.
    gc.enable()
    listener = socket.create_server((args.host, args.port), backlog=2048)
    print(f"listening {listener.getsockname()[1]} {model.network.device}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_keep_alive=60)).run([listener])


if __name__ == "__main__":
    main()
