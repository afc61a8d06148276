"""Rewrites a user's Python as the few simple statements that compile to just what CPython would do.

Only what is known to mean the same is rewritten. Anything else is refused, with its line, and the
game then plays as Python. Where only the values can tell, as with an overflow or any error, the
compiled code *bails out*, and that one game is played again as Python.

The translator is a chain of classes, each of which adds a subject to the one before: `flow`,
`memory`, `operators`, `calls`, `iteration`, `builtins`, `expressions` and `statements`. `program`
drives it, and `lowering` hands the result to LLVM, with its `primitives` and `runtime`.
"""
