from ..results.result import Origin, Result

__all__ = ["Origin", "Result"]
