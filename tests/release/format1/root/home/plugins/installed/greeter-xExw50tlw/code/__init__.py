def greet(name: str) -> str:
    """Greet someone."""
    return f"Hello, {name}!"


def calculate(expression: str) -> str:
    """Has the name of a built-in tool."""
    return expression
