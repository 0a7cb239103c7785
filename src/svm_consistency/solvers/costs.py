"""Every estimate of time, and every threshold that chooses one path of the solver over another.

Times are seconds on one core of the benchmark's machine. The solver counts them and never reads a
clock, so a fit is reproducible. None of these numbers enters the certificate.
"""

import numpy as np

from svm_consistency.kernels import FourierKernel, Kernel
from svm_consistency.kernels.rounding import unmeasured

# The strategy
SHORTEST_TURN = 0.02
NEAR_THE_END = 300  # times tol: the gap from which a turn may take twice its budget
GROWTH = 4  # of the budget, from one round of turns to the next
SMALL = 400  # rows; such a problem is solved to rounding level, and is never given up early
ONE_BLOCK = 1200  # rows; such a problem is a single block, with no preparation of any kind

# Memory
LARGEST_BLOCK = 5000  # rows: 200 MB
LARGEST_WHOLE = 6250  # rows; a block takes in the whole problem if that is not much larger
MOST_FREE = 5600  # rows, which leave a block some room for others
LARGEST_ROUNDED = 2**14  # rows of a block in float32: 1.07 GB
LARGEST_DENSE = 2**25  # entries of sparse rows that may be made dense as a last resort: 268 MB
DENSE_SHARE = 2 / 3  # of the entries; sparse rows that are so full take more memory than dense ones
LARGEST_RANK = 2500
LARGEST_PRECONDITIONER = 2**26  # entries: 512 MB
LARGEST_PLANE_RANK = 3500
LARGEST_PLANE_TABLE = 2**27  # values of the axes' functions: 1 GB

# The plane method
PLANE_ROWS = 1500  # the fewest
NOISY_LABELS = 0.12  # the share of neighbours whose labels differ, for many support vectors
PLANE_FIRST_SHARE = 1.5  # of the budget, which it may use to go first on noisy labels
PLANE_LATER_SHARE = 0.25

# The low-rank method
LOW_RANK_FIRST_SHARE = 0.25  # of the budget
LOW_RANK_LATER_SHARE = 0.5
CHEAP_RANK = 24  # below it, spare pivots cost less than the risk of a second attempt
EARLY_EXTENDED_ROWS = 1000  # above it, extended precision is quicker than factorising blocks,
EARLY_EXTENDED_RANK = 200  # up to this rank

# The working set
COSTLY_VALUE = 4e-9  # seconds; for such a kernel, fewer rounds are worth larger blocks
SINGLE_BLOCK = 500  # rows; in a larger block, pairs are optimised in single precision first
POLISHED = 200  # rows; such a block is solved to rounding level
SINGLE_PRECISION_ERROR = 3e-3  # the most by which single precision may move the values
SINGLE_PRECISION_ROW = 6e-6  # seconds; cheaper rows of the kernel matrix save too little by it
WEAK_COUPLING = 0.03  # the sum of a row's squared cosines with all others, for Jacobi's method
UNRELATED = 1e-4  # a kernel value, relative to the diagonal, that makes no neighbours
NEIGHBOURHOOD = 500  # rows, for a cheap kernel
PRECONDITIONED_COST = 300  # the mean of c·k(x, x) above which one factorisation is quicker
REFINABLE = 300  # times tol: the rounding floor up to which refinement can find a proof
ACTIVE_SET_SHARE = 20  # times what a block has cost so far, for a turn of the active-set method

# Evaluators
PRODUCTS_DIMENSION = 20  # above it, Gaussian exponents come from inner products
PRODUCTS_ENTRIES = 3000  # of X; above it they do in any dimension past 2, if that is harmless
FOURIER_ROWS = 50  # above it, the Fourier kernels use the compiled loop
COMMON_FEATURE = 0.11  # the share of sparse rows from which a feature is held in full
WORTH_SHARING = 4e-4  # seconds of work, for several threads

# Operations
MULTIPLY_ADD = 5e-11  # within a matrix product
ROTATING = 2e-10  # a multiply-add within the update of a factor
READING = 4e-10  # a stored float64
STORED_VALUE = 1e-9  # picking one entry from a Gram matrix
ROW_UPDATE = 5e-8  # the bookkeeping for one row, in a round of the working set
STEP_OVERHEAD = 2e-4  # Python's part in one step of an iteration
EXTENDED_SLOWDOWN = 15


def formula_value(kernel: Kernel, dimension: int) -> float:
    """One kernel value by `gram`. A Fourier kernel has a costly factor for each coordinate."""
    is_fourier = isinstance(unmeasured(kernel), FourierKernel)
    return 1e-9 * (10 * dimension if is_fourier else 2 + 0.1 * dimension)


def compiled_value(form: str, dimension: float) -> float:
    """One kernel value in the compiled loop."""
    fixed, each = {
        "differences": (1, 0.06),
        "roots": (1.5, 0.06),
        "products": (1, 0.045),
        "Fourier": (0.5, 0.23),
    }[form]
    return 1e-9 * (fixed + each * dimension)


def sparse_value(shares: np.ndarray) -> float:
    """One kernel value of sparse rows, given the share of the rows that has each feature."""
    return 1e-9 * (2 + 2 * float(shares @ np.minimum(shares, COMMON_FEATURE)))


def is_worth_storing(size: int, dimension: int, is_built_in: bool, uses: int) -> bool:
    """Whether to store a Gram matrix whose values are read by so many fits.

    Cheap values need many uses. In few dimensions, the methods of linear time are quicker.
    """
    is_costly = dimension > PRODUCTS_DIMENSION or not is_built_in
    is_much_used = uses >= 5 and dimension > (2 if size <= 3500 else 3)
    return size <= LARGEST_WHOLE and (uses > 1 if is_costly else is_much_used)


def is_worth_mirroring(size: int, value: float) -> bool:
    """Whether to compute half of a square matrix, and copy the rest."""
    return size * size * value > 3e-4


def is_wide(size: int, dimension: int, value: float) -> bool:
    """Whether few long rows, with few zeros to skip, are better multiplied by the BLAS.

    The compiled loop would spend a third of its time on laying them out.
    """
    is_long = size <= LARGEST_WHOLE and dimension > max(2 * size, 1000)
    return is_long and value > compiled_value("products", 0.7 * dimension)


def is_worth_screening(points: int, centres: np.ndarray, reach: float) -> bool:
    """Whether kernel sums should skip the centres that are beyond reach."""
    is_large = points > 2000 and centres.shape[1] <= 4 and len(centres) * centres.itemsize > 800
    return bool(is_large and reach < 2.5 * centres[:, :2].std(axis=0).max())


def grid_point(rows: int, columns: int) -> float:
    """Spreading one centre on a grid, or reading one point from it."""
    return (rows + columns) * 1.8e-9 + rows * columns * MULTIPLY_ADD


def factorisation(size: int) -> float:
    """Cholesky's, with the copy of the matrix."""
    return 6e-5 + 4e-9 * size**2 + 1e-11 * size**3


def pair_updates(steps: int, size: int, itemsize: int) -> float:
    """So many steps of sequential minimal optimisation, on rows of so many bytes an entry."""
    return steps * (5e-8 + min(1.3e-10 + 2e-14 * size, 2e-10) * size * itemsize) + 3e-5


def plane(size: int, rank: int, power: int) -> float:
    """The plane method's Newton steps, whose number hardly depends on c."""
    return (15 if power == 1 else 6) * (factorisation(rank) + size * (1e-7 + 4e-10 * rank))


def first_budget(size: int, minority: int, value: float, power: int) -> float:
    """Four times what the working set needs on noisy labels. A hard margin needs far less.

    The 1-norm machine's support vectors are about twice the smaller class at most.
    """
    support = min(size, 16 * minority) if power == 1 else size
    return max(4 * size * support * value, SHORTEST_TURN) if power else SHORTEST_TURN + 3e-6 * size


def affordable_rank(seconds: float, size: int) -> int:
    """The rank at which the low-rank method takes about so long."""
    seconds = max(seconds - 0.01, seconds / 10)  # less its overhead
    return int(min((seconds / 5e-9) ** (1 / 3), (seconds / 1e-10 / size) ** 0.5, LARGEST_RANK))


def first_rank(budget: float, size: int, dimension: float, compact: bool) -> int:
    """The rank that is worth trying before the working set has had a turn."""
    seconds = LOW_RANK_FIRST_SHARE * budget
    is_worthwhile = size > ONE_BLOCK and (seconds > SHORTEST_TURN or dimension < 3)
    for_few_centres = min(size // 6, 160) if compact and size >= 200 and dimension <= 3 else 0
    return max(affordable_rank(seconds, size) if is_worthwhile else 0, for_few_centres)


def hopeless_floor(size: int) -> float:
    """The rounding floor, in units of tol, at which float64 is given up.

    Refining a large block would take longer than the low-rank method in extended precision.
    """
    return np.inf if size <= SMALL else REFINABLE if size <= 2000 else 2


def last_rank(size: int) -> int:
    """The rank that is worth trying in extended precision, when nothing else is left."""
    return min(max(100, int((4e9 / size) ** 0.5)), 600)


def certificate_block(value: float) -> int:
    """Terms in a block of the low-rank certificate. Longer ones need fewer pivots."""
    return 400 if value < 1e-8 else 80


def one_block(is_stored: bool, has_start: bool) -> int:
    """The most rows that begin as one block. Small blocks find a rough solution sooner."""
    return (LARGEST_WHOLE if has_start else 2 * ONE_BLOCK) if is_stored else ONE_BLOCK


def first_block(size: int, minority: int, power: int) -> int:
    """Rows in the working set's first block. A hard margin or a rare class needs few of them."""
    most = (600, 150 + 6 * minority, size)[power]
    return size if size <= ONE_BLOCK else min(max(350, int(7 * size**0.5)), most)


def is_rare(size: int, minority: int, power: int) -> bool:
    """Whether the first block has room for the smaller class and for its neighbours."""
    return power == 1 and size > ONE_BLOCK and 3 * minority < first_block(size, minority, power)


def next_block(
    usual: int, free: int, violators: int, gap: float, value: float, is_rare: bool
) -> int:
    """Rows in a later block: all free ones and some more, above all near the end.

    Every round moves all free rows, so a costly kernel is better off with fewer rounds. Beside a
    rare class the new rows are chosen with care, and fewer will do.
    """
    rows, share = (usual, 4) if is_rare else (int(usual * (1.6 if gap < 0.25 else 1)), 2)
    more = min(3 * free, 2 * violators) if value > COSTLY_VALUE else 0
    return min(max(rows, free + max(rows // 2, free // share, more)), LARGEST_WHOLE)


def mending_block(size: int) -> int:
    """Rows in the block after a step of Jacobi's method, which adds a third to its cost."""
    return min(size // 6, LARGEST_BLOCK // 2)


def is_worth_taking_whole(
    size: int, usual: int, free: int, bounded: int, violators: int, value: float
) -> bool:
    """Whether so many rows will move, round after round, that one block of all is quicker.

    The violators are taken to fare as the rows of a usual block did. A bounded row moves about
    once, which matters only if kernel values are costly.
    """
    is_costly = value > 8e-9
    moving = free + bounded / 2 * is_costly
    share = (moving + violators) * min(moving / usual, 1) / size
    is_quicker = share > 0.27 if is_costly else share > 0.5 and size < 5 * NEIGHBOURHOOD
    return is_quicker and size <= LARGEST_WHOLE


def is_worth_rounding(size: int, block: int, free: int, violators: int, value: float) -> bool:
    """Whether a costly kernel will have too many free rows for a block, but fits in float32.

    The violators are taken to fare somewhat worse than the rows of the last block did.
    """
    expected = free + violators * min(free / block, 1) ** 2 if block > ONE_BLOCK else 0
    is_crowded = expected > 1.1 * LARGEST_WHOLE or free > MOST_FREE
    has_room = size <= LARGEST_ROUNDED or max(expected / 1.1, free / 0.8) < LARGEST_ROUNDED
    return is_crowded and has_room and size > LARGEST_WHOLE and value > 2e-9


def is_worth_shrinking(size: int, undecided: int) -> bool:
    """Whether a block should go on with only the rows that may still move."""
    return size > 64 and 2 <= undecided < 0.6 * size


def is_worth_factorising(free: int, spent: float, progress: float) -> bool:
    """Whether the active-set method should take over from pairs that have cost so much.

    `progress` is the share of the wanted digits that they have gained.
    """
    cost = factorisation(free)
    return spent > cost and spent * (1 - progress) >= 1.5 * cost * progress


def relative_value(value: float) -> float:
    """The costlier a kernel value, the larger are the matrices that are worth storing."""
    return min(max(value / 1.6e-9, 1), 3)


def needs_neighbourhoods(size: int, free: int, block: int, value: float, is_rare: bool) -> bool:
    """Whether the free rows are too many for one block, given the size of a neighbourhood."""
    most = max(1.25 * relative_value(value) ** 2, 5 * is_rare) * block
    if size > LARGEST_WHOLE:
        return free > min(most, MOST_FREE)
    return free > most and size >= 5 * block  # or else a block of all rows is as quick


def swept_rows(free: int, violators: int, violation: float) -> int:
    """Rows in a round of neighbourhoods: the free ones, violators, and some that nearly violate.

    Where f is almost flat, most rows violate by a hair, and a few of them settle the others.
    """
    rows = int(1.3 * free) + violators
    return min(rows, 3 * free) if violation < 0.1 else rows


def preconditioner_rank(size: int, mean_cost: float, density: float) -> int:
    """About density·√n, and more where the mean of c·k(x, x) is large."""
    rank = density * min(max(mean_cost / 2, 0.1), 100) ** 0.25 * size**0.5
    return int(min(rank, LARGEST_PRECONDITIONER / size, LARGEST_RANK)) + 1


def needs_preconditioner(size: int, with_slack: int, support: int) -> bool:
    """Whether the 2-norm machine has too many support vectors for blocks to converge quickly."""
    return with_slack > max(0.4 * size, 1500) or support > max(2500, size / 10)


def largest_remainder(value: float) -> float:
    """The mean of c·k(x, x) that a preconditioner may miss and still be quicker than blocks."""
    return 0.8 * (value / 1e-9) ** 2
