"""While a test's Hub is served, this refuses every other address. Python runs it at start if it is on `PYTHONPATH`."""

import os
import sys


def refuse_other_addresses(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect") and (log := os.environ.get("FENCE_LOG")):
        address = arguments[:2] if event == "socket.getaddrinfo" else arguments[1]
        if isinstance(address, tuple) and (url := f"http://{address[0]}:{address[1]}") != os.environ["HF_ENDPOINT"]:
            with open(log, "a") as file:  # a client may swallow the error, so the test looks here too
                print(url, file=file)
            raise PermissionError(f"{url} is not the stand-in Hub")


sys.addaudithook(refuse_other_addresses)
