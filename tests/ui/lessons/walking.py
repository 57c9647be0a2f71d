"""Goes through the lessons as a learner does."""

from tests.driving import enter, find, settle


def steps(page, lesson):
    """Opens the lesson, and stops at each of its steps."""
    page.lessons.setCurrentRow(lesson)
    for index in range(len(page.walk.script.steps)):
        if index:
            find(page, "lessonNext").click()
        settle()
        yield page.walk.step


def answer(page, guess="50", option=0):
    """With whatever the step offers."""
    if (field := find(page, "lessonGuess")).isVisible():
        enter(field, guess)
    for name in (f"lessonOption{option}", "lessonSolve"):
        if (button := find(page, name)).isVisible():
            button.click()
    settle()
