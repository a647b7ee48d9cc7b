from bristle.ui.notices import Messages


def test_the_newest_message_is_shown_however_brief_and_the_next_to_go_makes_room():
    messages = Messages(canvas=None)
    for seconds in (9, 5, 7, 8, 1):
        messages.say(f"for {seconds} s", seconds=seconds)
    assert messages.texts == ["for 9 s", "for 7 s", "for 8 s", "for 1 s"]
