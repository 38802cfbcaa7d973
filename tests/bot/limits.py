"""Discord's limits on one message, written out from its documentation."""


def units(text):
    return len((text or "").encode("utf-16-le")) // 2


def check_screen(screen):
    # Before the payload is made, since that cuts off whatever does not fit.
    embeds = [embed.to_dict() for embed in screen.embeds]
    payload = screen.payload()
    check_message(payload["content"], embeds, payload["view"].to_components())


def check_message(content, embeds, rows):
    assert units(content) <= 2000 and 1 <= len(embeds) <= 10
    total = 0
    for embed in embeds:
        parts = {
            256: embed.get("title"),
            4096: embed.get("description"),
            2048: embed.get("footer", {}).get("text"),
            255: embed.get("author", {}).get("name"),
        }
        assert all(units(text) <= limit for limit, text in parts.items())
        total += sum(map(units, parts.values()))
    assert total <= 6000 and len(rows) <= 5
    ids = [control["custom_id"] for row in rows for control in row["components"]]
    assert len(set(ids)) == len(ids) and all(1 <= len(each) <= 100 for each in ids)
    for row in rows:
        assert 1 <= len(row["components"]) <= 5
        for control in row["components"]:
            assert units(control.get("label")) <= 80 and units(control.get("placeholder")) <= 150
            if control["type"] == 3:
                options = control["options"]
                assert len(row["components"]) == 1 and 1 <= len(options) <= 25
                assert len({option["value"] for option in options}) == len(options)
                for option in options:
                    assert 1 <= units(option["label"]) <= 100 and 1 <= len(option["value"]) <= 100
                    assert units(option.get("description")) <= 100
