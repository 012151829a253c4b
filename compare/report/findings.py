from ..results.findings import Findings

__all__ = ["Findings"]
