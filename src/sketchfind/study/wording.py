"""What participants read, unless the researcher has written their own."""

from sketchfind.study.design import Design, Kind


def title(design: Design) -> str:
    usual = "Which picture is most similar?" if design.kind == Kind.PREFERENCE else "Draw the picture"
    return design.title or usual


def instructions(design: Design) -> str:
    if design.instructions:
        return design.instructions
    if design.kind == Kind.PREFERENCE:
        return (
            "This study compares ways of searching for pictures. You will see one large picture with smaller "
            "ones around it. Choose the one that you find most similar to it, or “No similar image”. There "
            "are no right or wrong answers.\n\nA short check of colour vision comes first."
        )
    looking = (
        f"You will see a picture for {design.hide_after} seconds, and then draw it from memory."
        if design.hide_after
        else "You will see a picture, and draw it."
    )
    results = " Search results appear as you draw." if design.live_method else ""
    results += " Then you choose words that you would search with." * design.keywords
    return (
        f"This study tests searching for pictures by sketch. {looking} A few lines are enough: put the main "
        f"shapes where they are in the picture.{results}"
    )


def consent(design: Design) -> str:
    recorded = (
        "choices, your colour check" if design.kind == Kind.PREFERENCE else "drawings (unfinished ones too)"
    )
    recorded += ", your keywords" * design.keywords
    return design.consent or (
        f"Taking part is voluntary, and you may stop at any time. The person who runs this study receives your "
        f"{recorded}, their timing and any details that you give below. The study does not record your "
        "network address."
    )
