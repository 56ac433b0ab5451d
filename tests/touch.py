"""A phone in Chromium, and a finger on its screen."""

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
STEPS = 8


def centre_of(part):
    box = part.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag_with_a_finger(start, end):
    """Sends touches as a screen does, so the browser scrolls instead unless the page forbids it."""
    screen = start.page.context.new_cdp_session(start.page)
    (x, y), (last_x, last_y) = centre_of(start), centre_of(end)

    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    for step in range(1, STEPS + 1):
        point = {"x": x + (last_x - x) * step / STEPS, "y": y + (last_y - y) * step / STEPS}
        screen.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    screen.detach()
