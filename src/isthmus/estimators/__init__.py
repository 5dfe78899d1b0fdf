"""The two papers' models as scikit-learn estimators. In `y`, -1 marks an unlabelled row."""

from isthmus.estimators._bottleneck import InformationBottleneckClassifier
from isthmus.estimators._lsa import LocalLSA
from isthmus.estimators._neighbors import NeighborsClassifier
from isthmus.estimators._transductive import TransductiveSVC

__all__ = ["InformationBottleneckClassifier", "LocalLSA", "NeighborsClassifier", "TransductiveSVC"]
