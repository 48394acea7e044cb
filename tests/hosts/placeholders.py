"""Lets a scripted model use the masks that it was sent, as a real one would."""

import json
import re

MASK = re.compile(r"\[IRIS-MASKED:([a-z-]+):[0-9a-f]{12}\]")


def with_masks(step, messages):
    """`<<api-token|REAL>>` becomes the first mask of that kind in the messages, or else REAL."""
    sent = {}
    for mask in MASK.finditer(json.dumps(messages)):
        sent.setdefault(mask[1], mask[0])
    return json.loads(re.sub(r"<<([a-z-]+)\|(.*?)>>", lambda hole: sent.get(hole[1], hole[2]), json.dumps(step)))
