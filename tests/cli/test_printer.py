import io

from lathe.cli.printer import TextPrinter
from lathe.core.messages import Call


def test_a_call_that_was_cut_off_is_reported_beside_the_answer(capsys):
    printer = TextPrinter(answer := io.StringIO(), debug=False)
    printer.show(Call("a", "read_file", {}))
    printer.show(Call("b", "write_file", {}, problem="It was cut off."))
    assert (answer.getvalue(), capsys.readouterr().err) == ("", "A call to write_file did not run: It was cut off.\n")
