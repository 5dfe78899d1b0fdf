"""The settings of the default method that were tuned. One setting serves all tasks."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Params:
    """Scores are in standard deviations over the target."""

    # Reading
    examples_share: float = 0.3  # of the budget: encoding the target gains more
    dimensions: int = 64  # of LSA: finer topics against noise
    topic_weight: float = 0.7  # of LSA in a text's coordinates, where the encoders together have 1

    # First scores
    penalty: float = 0.7  # of the kernel ridge: more gives the class means, less their quirks
    least_penalty: float = 0.05  # the same, for a target that lies where the examples do
    word_penalty: float = 1.5  # the same for the two word views, which are noisier
    locality: float = 0.75  # the squared part of the encoders' kernel, which parts close labels
    local_examples: float = 30  # with so few, that part is halved
    name_trust: float = 0.4  # of the weight that the examples would give to the labels' own texts
    exclusion: float = 0.5  # how far what a label excludes counts against it, where its text has 1

    # Blending
    merit: float = 3.0  # the power of validity by which encoders are weighed: at 0, all alike
    word_weight: float = 0.15  # of a word view beside the encoders, where it agrees with them
    lexicon_weight: float = 0.15  # of translated words that are as valid as the encoders
    word_crossing: float = 0.8  # of words' skill on the examples that is left in the target
    unknown_crossing: float = 0.45  # the same, for a model that was not trained on the language

    # Levelling
    bias: float = 0.9  # of the scores, for a unit of shift: more suits even classes
    terms_shift: float = 0.3  # stands in for the shift of translated words; more without examples
    cluster_error: float = 0.12  # of the level that clusters show: more believes the plain scores
    sparseness: float = 1.1  # the power of inverse density: at 0, classes seem even
    bandwidth: float = 0.5  # of that density, for each label, in units of the scores' variance
    absence: float = 10.0  # log odds, for each unit by which a label's best texts fall short
    least_peak: float = 0.7  # of the other labels' best texts, from where they do
    absent_among: int = 15  # labels; among many more, some that are present have low peaks too

    # Self-training
    rounds: int = 5
    anchor: float = 2.0  # the first scores: more cannot drift, less learns more from the target
    regression: float = 11.0  # what all other texts say, by leave-one-out ridge
    neighbours: float = 3.0  # what the nearest texts say
    shared_words: float = 0.5  # beside the ridge: headlines' words are too rare for LSA
    vote_penalty: float = 3.0  # of that ridge: more trusts only broad patterns
    vote_level: float = 0.75  # of the votes' own bias that is taken out
    half_voice: float = 0.55  # the best first score at which a text's vote counts half
    voice_slope: float = 3.0  # how quickly it falls off below that
    moved_voice: float = 0.7  # the least that it counts, where the votes count in full
    nearest: int = 10
    full_smoothness: float = 0.85  # the correlation with neighbours that topics have
    many_labels: int = 10  # from about here, small classes would be swallowed by their neighbours
    full_shift: float = 0.4  # that of another publisher, from which the votes count in full
    full_size: int = 2_000  # texts, from which they do so wherever the target lies

    # Corrections
    correction: float = 1.0  # how far a person's label moves similar texts
    correction_penalty: float = 1.3  # more than for examples: these are often the hardest texts
    correction_odds: float = 4.0  # log odds that a wholly wrong answer moves a text just like it
    correction_slope: float = 0.75  # of true labels on first scores, until many labels say less
    same_answer: float = 0.25  # of the kernel: it shows that one label is taken for another

    # Tags, and one label
    tag_smoothing: float = 0.5  # what other texts say of a text's tags, against its own scores
    tag_height: float = 2.2  # log odds of a tag's share, for a unit rise of its scores
    tag_width: float = 0.5  # the same, for a unit of log spread
    tag_skew: float = 0.5  # the same, for a unit less of skewness
    named_height: float = 0.3  # the same two, for tags with no examples
    named_skew: float = 1.0
    tag_drift: float = 10.0  # how quickly the examples' shares are forgotten as the scores move
    resemblance: float = 0.67  # to the one label's examples, against their own, for a text to fit

    # Calibration
    sharpness: float = 0.45  # turns log odds into calibrated ones, for 4 labels and good evidence
    named_sharpness: float = 0.75  # of that, where the labels have no examples
    least_support: float = 0.45  # below it a text fits no label: more also doubts more good ones
    clear_support: float = 0.27  # the same, where the user has not said that some may fit none

    # Distillation
    tolerated_loss: float = 0.01  # expected accuracy that may be lost by not asking the bridges


DEFAULT = Params()
