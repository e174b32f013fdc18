"""What a forward pass costs on this machine."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class PassCosts:
    """The cost of a forward pass by batch size, for speculative decoding.

    In units of a pass over one token. The defaults are those of a slow processor, so they draft little.
    """

    pair: float = 1.5
    """A pass over two tokens."""
    token: float = 0.3
    """Each further token."""
    output: float = 0.05
    """Each row of logits after the first."""
    snapshot: float = 0.1
    """Copying recurrent state, so that a pass can be taken back."""
    four: float = 0.0
    sixteen: float = 0.0
    """Saved for each whole block of four tokens, and again of sixteen, which a processor's kernels take at once."""

    def of(self, tokens: int, outputs: int = 1) -> float:
        if tokens == 1:
            return 1.0
        blocks = self.four * (tokens // 4) + self.sixteen * (tokens // 16)
        return self.pair + self.token * (tokens - 2) - blocks + self.output * (outputs - 1)

    def shared(self, sequences: int) -> "PassCosts":
        """For one of so many sequences in a pass, in units of its share of a pass with one token for each."""
        if sequences == 1:
            return self
        share = self.of(sequences, sequences) / sequences
        token = (self.token - self.four / 4) / share
        return PassCosts(1 + token, token, self.output / share, self.snapshot / share)
