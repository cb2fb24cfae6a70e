"""Gradients against finite differences, objectives that never worsen, and fast code against the literal formulae."""

from itertools import islice, pairwise

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

from benchmarks import synthetic
from seeklib.advocacy.strategies import hits
from seeklib.advocacy.tensor import decompose, sweeps
from seeklib.numerics.arrays import Matrix
from seeklib.numerics.neighbours import jaccard_neighbours
from seeklib.numerics.timeline import Timeline
from seeklib.rhetoric.rhetid import RhetId, shift_costs
from seeklib.routing.blend.network import ListNetwork, Weights
from seeklib.routing.experts.grlm import Grlm
from seeklib.routing.foci.factorise import Factorisation
from seeklib.routing.timely.warp import Examples, Factors, Profiles, Warp
from tests import literal
from tests.literal import numeric_gradient


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def random_sparse(rng, shape, density=0.4):
    return Matrix(sparse.random_array(shape, density=density, rng=rng))


def never_rises(values):
    return all(later <= earlier + 1e-7 * abs(earlier) for earlier, later in pairwise(values)) and values[-1] < values[0]


def is_stationary(gradient, values, tolerance):
    """For non-negative values: no slope where positive, and none downhill at zero."""
    return np.abs(np.minimum(gradient, values)).max() < tolerance


def test_list_network_gradients(rng):
    network = ListNetwork(np.zeros(4), 6, rng)
    network.weights = Weights(*(rng.normal(size=weights.shape) for weights in network.weights))
    batch = rng.normal(size=(3, 5, 4)), rng.normal(size=(3, 5)), rng.random((3, 5))
    for weights, gradient in zip(network.weights, network.loss_and_gradients(*batch)[1], strict=True):
        assert gradient == pytest.approx(
            numeric_gradient(lambda: network.loss_and_gradients(*batch)[0], weights), abs=1e-5
        )


def test_warp_equals_the_literal_loss_and_its_finite_differences(rng):
    owners, times, half_life = rng.integers(6, size=40), np.sort(rng.random(40)) * 10, 4.0
    answered, posted, speeds = (
        random_sparse(rng, (40, 7)),
        random_sparse(rng, (40, 7)),
        rng.random(40).astype(np.float32),
    )
    people, at = np.array([rng.permutation(6) for _ in range(9)]), np.repeat(rng.random((9, 1)) * 10, 6, axis=1)
    past, own = (
        Profiles(Timeline(owners, times, 6), *events, half_life)
        for events in ((answered, speeds), (posted, np.ones(40)))
    )
    examples = Examples(
        random_sparse(rng, (9, 7)),
        1 + rng.random(9),
        2 * rng.random((9, 6)),
        past.locate(people, at),
        own.locate(people, at),
    )
    warp, order = Warp(past, own, examples, 0.7, 1.3, 0.05), np.array([3, 1, 5, 2, 4])
    factors = Factors(*(rng.normal(size=shape) for shape in ((7, 3), (7, 3), (3, 3))))
    S, V, T = factors[0].T, factors[1].T, factors[2]

    expected = 0.05 * sum((factor**2).sum() for factor in factors)
    for q, weight, available, candidates, t in zip(
        examples.questions.toarray(), examples.weights, examples.availability, people, at[:, 0], strict=True
    ):
        kept = [(owners == person) * (times < t) * 0.5 ** ((t - times) / half_life) for person in candidates]
        f = available + np.array(
            [
                0.7 * q @ S.T @ T @ S @ (answered.T @ (speeds * own)) + 1.3 * q @ S.T @ T @ V @ (posted.T @ own)
                for own in kept
            ]
        )
        for tried, column in enumerate(order, 1):
            if 1 + f[column] > f[0]:
                expected += weight * sum(1 / rank for rank in range(1, 5 // tried + 1)) * (1 - f[0] + f[column]) / 9
                break
    loss, gradients = warp.loss_and_gradients(factors, order)
    assert loss == pytest.approx(expected, rel=1e-5)
    for factor, gradient in zip(factors, gradients, strict=True):
        assert gradient == pytest.approx(
            numeric_gradient(lambda: warp.loss_and_gradients(factors, order)[0], factor), abs=1e-4
        )


@pytest.mark.parametrize(("alpha", "beta"), [(1, 1), (0.1, 10), (1, 0), (0, 1)])
def test_foci_descend_to_a_stationary_point_of_the_literal_objective(rng, alpha, beta):
    S, N = random_sparse(rng, (12, 15)), random_sparse(rng, (12, 12))
    problem, values = Factorisation(Matrix(S.T), N, alpha, beta, 0.1), []
    for found in islice(problem.steps(problem.start(3, 0)), 600):
        values.append(found.objective)
    factors = found.people, found.links, found.words

    def objective():
        return literal.foci_objective(S.toarray(), N.toarray(), *factors, alpha, beta, 0.1)

    assert never_rises(values) and values[-1] == pytest.approx(objective())
    assert all(is_stationary(numeric_gradient(objective, factor), factor, 2e-2) for factor in factors)


def test_foci_do_at_least_as_well_as_the_printed_updates():
    S, N = synthetic.ego(people=60, posts=30, foci=5, words=500)
    problem = Factorisation(Matrix(S.T), N, 1, 1, 0.01)
    printed = literal.foci_objective(S.toarray(), N.toarray(), *literal.printed_foci_updates(S, N, 5, 200))
    assert problem.solve(problem.start(5, 0)).objective < 1.002 * printed


def test_each_grlm_update_raises_the_objective_and_zeroes_its_gradient(rng):
    counts, scores = Matrix(rng.poisson(1, (10, 8)).astype(np.float32)), random_sparse(rng, (10, 6))
    graph = jaccard_neighbours(Matrix((rng.random((6, 5)) < 0.5).astype(np.float32)), 2)
    model = Grlm(3, lambda_w=0.7, lambda_u=0.4, lambda_q=2.0, lambda_s=1.5, sweeps=0).fit(counts, scores, graph)
    updates = [
        lambda: model.update_people(Matrix(scores.T), graph),
        lambda: model.update_questions(scores),
        lambda: model.update_topics(counts),
    ]

    def loss():
        return -model.objective(counts, scores, graph)

    values = [loss()]
    for update in updates * 400:
        update()
        values.append(loss())
    assert never_rises(values) and model.mixes.sum(axis=1) == pytest.approx(1)
    assert (
        np.abs(numeric_gradient(loss, model.people)).max() < 1e-3
        and np.abs(numeric_gradient(loss, model.questions)).max() < 1e-3
    )
    slopes = numeric_gradient(loss, model.mixes)  # on the simplex, equal wherever θ is positive
    assert is_stationary(slopes - (slopes * model.mixes).sum(axis=1, keepdims=True), model.mixes, 2e-2)


def test_the_topic_graph_helps_cold_start_people(rng):
    counts, subjects = synthetic.documents(900, 12, 3, words=1_200)
    skills = np.arange(120) % 3
    asked, answering = rng.integers(900, size=1_500), rng.integers(60, size=1_500)
    asked, answering = (
        np.append(asked, rng.integers(900, size=60)),
        np.append(answering, np.arange(60, 120)),
    )  # one answer each
    pairs = np.unique(np.column_stack([asked, answering]), axis=0).T
    scores = Matrix(
        (1 + 2 * (subjects[pairs[0]] == skills[pairs[1]]) + rng.normal(0, 0.5, pairs.shape[1]), tuple(pairs)),
        shape=(900, 120),
    )
    graph = jaccard_neighbours(
        Matrix((rng.random((120, 30)) < np.where(np.arange(30) % 3 == skills[:, None], 0.5, 0.05)).astype(np.float32)),
        8,
    )

    def auc(lambda_w):
        model = Grlm(3, lambda_w).fit(counts, scores, graph)
        return roc_auc_score(
            (subjects[:50, None] == skills[60:]).ravel(), (model.transform(counts[:50]) @ model.people[60:].T).ravel()
        )

    assert auc(1.0) > max(0.8, auc(0.0) + 0.1)


def test_cp_reports_its_true_fit_and_ends_where_the_gradient_vanishes(rng):
    slices = [random_sparse(rng, (8, 8)) for _ in range(3)]
    dense, steps = np.stack([ties.toarray() for ties in slices]), list(islice(sweeps(slices, 2), 600))
    last = steps[-1]

    def error():
        return ((dense - np.einsum("ik,jk,tk->tij", last.u, last.v, last.t)) ** 2).sum()

    assert never_rises([-step.fit for step in steps]) and last.fit == pytest.approx(
        1 - (error() / (dense**2).sum()) ** 0.5
    )
    assert all(np.abs(numeric_gradient(error, factor)).max() < 1e-3 for factor in (last.u, last.v, last.t))


def test_cp_finds_planted_groups_whatever_the_signs():
    group = np.arange(20) < 8
    ties = Matrix(np.outer(group, group) * 2.0 + np.outer(~group, ~group))
    for sign in (1, -1):
        latent = decompose([sign * ties, ties], 2).latent
        assert np.linalg.norm(latent, axis=0).min() > 1.4
        assert np.ptp(latent[group], axis=0).max() < 1e-6 < np.abs(latent[0] - latent[-1]).max()


def test_hits_agrees_with_networkx(rng):
    links = random_sparse(rng, (30, 30), 0.15)
    for ours, theirs in zip(
        hits(links), nx.hits(nx.from_scipy_sparse_array(links, create_using=nx.DiGraph)), strict=True
    ):
        assert ours == pytest.approx([theirs[node] for node in range(30)], abs=1e-6)


def test_shift_costs_follow_equation_6_7():
    assert shift_costs(5).tolist() == [
        [2, 1, 0, 3, 3],
        [1, 2, 0, 3, 3],
        [0, 0, 0, 0, 0],
        [3, 3, 0, 2, 1],
        [3, 3, 0, 1, 2],
    ]


@pytest.mark.parametrize("seed", range(8))
def test_rhetid_never_rises_and_its_updates_match_finite_differences(seed):
    rng = np.random.default_rng(seed)
    P, levels, Y = (
        random_sparse(rng, (16, 10)),
        Matrix(np.eye(20, 11)[rng.integers(20, size=10)]),
        np.eye(3, 2)[rng.integers(3, size=8)],
    )
    model = RhetId(3, alpha=10 ** rng.uniform(-1, 1), beta=10 ** rng.uniform(-1, 1), sweeps=25)

    def objective():
        return literal.rhetid_objective(
            P.toarray(), levels.toarray(), Y, model.u, model.v, model.w, model.alpha, model.beta, model.eta
        )

    assert never_rises([objective() for _ in model.steps(P, levels, Y)])
    assert np.abs(numeric_gradient(objective, model.w)).max() < 1e-5
    T, by_post = (P @ levels).toarray(), numeric_gradient(objective, model.u)
    for rows, gram, pull in model.post_problems(model.u, model.evidence(P, T), Y):
        assert 2 * (model.u[rows] @ gram - pull) == pytest.approx(by_post[rows], abs=1e-4)
    overlap, paired, pull = model.word_problem(P, T)
    assert 2 * (model.word_push(overlap, paired) - pull) == pytest.approx(
        numeric_gradient(objective, model.v), abs=1e-4
    )
