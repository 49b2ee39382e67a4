"""The paper's equations in float64 NumPy. It shares only the names of weights with the source.

`w` maps names to arrays. Absent inputs are zeros, and each generated matrix is formed in full.
"""

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def under(w, prefix):
    return {n.removeprefix(f"{prefix}/"): a for n, a in w.items() if n.startswith(f"{prefix}/")}


def affine(w, name, *inputs):
    matrix = np.hstack([w[f"{name}/W{i}"] for i in range(len(inputs))])
    return matrix @ np.concatenate(inputs) + w.get(f"{name}/b", 0)


def lstm(w, xs):
    """`h` after each of `xs`, which are tuples of vectors."""
    h = c = np.zeros(len(w["b"]) // 4)
    outputs = []
    for x in xs:
        g, o, i, f = np.split(affine(w, "input", *x) + w["state/W0"] @ h + w["b"], 4)
        c = np.tanh(g) * sigmoid(i) + c * sigmoid(f)
        h = sigmoid(o) * np.tanh(c)
        outputs.append(h)
    return outputs


def bilstm(w, xs):
    return list(zip(lstm(under(w, "forward"), xs), lstm(under(w, "backward"), xs[::-1])[::-1]))


def memory(gates, c_l=0, c_r=0):
    """Eq. 3-4. A leaf has no children's cells, and so no forget gates."""
    g, o, i, f_l, f_r = [*gates, 0, 0][:5]
    c = np.tanh(g) * sigmoid(i) + c_l * sigmoid(f_l) + c_r * sigmoid(f_r)
    return sigmoid(o) * np.tanh(c), c


def generated(cell, name, count, z, *inputs):
    """Eq. 7-8 and 15-16: for each gate, `W(z) [inputs] + B z`."""
    w, diagonal, gates = cell.w, np.diag(z + cell.z_bias), []
    for gate in range(count):
        blocks = [
            w[f"{name}/PB{gate}/W{i}"] @ diagonal @ np.split(w[f"{name}/Q{i}/W0"], count)[gate]
            for i in range(len(inputs))
        ]
        bias = w[f"{name}/PB{gate}/W{len(inputs)}"] @ z
        if cell.z_bias:
            bias = bias + w[f"{name}/PB{gate}/b"]
        gates.append(np.hstack(blocks) @ np.concatenate(inputs) + bias)
    return gates


class RecNN:
    def __init__(self, w, z_bias):
        self.w, self.z_bias = w, z_bias

    def project(self, x):
        return affine(self.w, "word", x) if "word/b" in self.w else x

    def leaf(self, x):
        return (self.project(x),)

    def compose(self, left, right):
        return (np.tanh(affine(self.w, "pair", left[0], right[0])),)


class RNTN(RecNN):
    def compose(self, left, right):
        u, d = np.concatenate([left[0], right[0]]), len(left[0])
        tensor = np.array([u @ self.w["V/W0"][k::d] @ u / (2 * d) for k in range(d)])
        return (np.tanh(tensor + affine(self.w, "pair", left[0], right[0])),)


class MVRecNN(RecNN):
    def leaf(self, x):
        d = len(self.w["Wml"])
        vector, u, v = np.split(x, [-6 * d, -3 * d])
        return self.project(vector), np.eye(d) + u.reshape(3, d).T @ v.reshape(d, 3).T

    def compose(self, left, right):
        (a, A), (b, B) = left, right
        mix = np.hstack([self.w["Wml"], self.w["Wmr"]])
        return np.tanh(affine(self.w, "pair", B @ a, A @ b)), mix @ np.vstack([A, B])


class TreeLSTM(RecNN):
    def leaf(self, x):
        return memory(np.split(affine(self.w, "word", x), 3))

    def compose(self, left, right):
        return memory(np.split(affine(self.w, "pair", left[0], right[0]), 5), left[1], right[1])


class DCRecNN(RecNN):
    def leaf(self, x):
        return self.project(x), np.zeros(len(self.w["meta_pair/b"]))

    def compose(self, left, right):
        meta = np.tanh(affine(self.w, "meta_pair", left[0], right[0], left[1], right[1]))
        z = self.w["Wz/W0"] @ meta
        return np.tanh(generated(self, "pair", 1, z, left[0], right[0])[0]), meta


class DCTreeLSTM(RecNN):
    def leaf(self, x):
        meta = memory(np.split(affine(self.w, "meta_word", x), 3))
        z = self.w["Wz/W0"] @ meta[0]
        return *memory(generated(self, "word", 3, z, x)), *meta

    def compose(self, left, right):
        (h_l, c_l, mh_l, mc_l), (h_r, c_r, mh_r, mc_r) = left, right
        meta = memory(np.split(affine(self.w, "meta_pair", h_l, h_r, mh_l, mh_r), 5), mc_l, mc_r)
        z = self.w["Wz/W0"] @ meta[0]
        return *memory(generated(self, "pair", 5, z, h_l, h_r), c_l, c_r), *meta


CELLS = {
    "recnn": RecNN,
    "mv-recnn": MVRecNN,
    "rntn": RNTN,
    "treelstm": TreeLSTM,
    "dc-recnn": DCRecNN,
    "dc-treelstm": DCTreeLSTM,
}


def encode(w, settings, known, vectors, tree):
    """`h` at each node in post-order. `known` lists the training words; `vectors` is by word."""
    xs = []
    for word in tree.words:
        row = known.index(word) + 1 if word in known else 0
        x = settings.vector_rate * w["words/learned"][row] + (0 if row else vectors.get(word, 0))
        xs.append(np.concatenate([x, w["words/extra"][row]]) if "words/extra" in w else x)
    if settings.context:
        contexts = bilstm(under(w, "context"), [(x,) for x in xs])
        xs = [x + affine(w, "mix", *around) for x, around in zip(xs, contexts)]
    cell, stack, hs = CELLS[settings.cell](under(w, "cell"), settings.z_bias), [], []
    for arity in tree.arities:
        if arity:
            stack[-2:] = [cell.compose(*stack[-2:])]
        else:
            stack.append(cell.leaf(xs.pop(0)))
        hs.append(stack[-1][0])
    return hs


def match(w, a, b, compare):
    """Eq. 19-20, before the softmax."""
    features = [a, b, a * b, abs(a - b)] if compare == "full" else [a, b]
    return affine(w, "output", np.maximum(affine(w, "hidden", *features), 0))


def cross_entropy(scores, gold):
    return sum(np.logaddexp.reduce(row) - row[label] for row, label in zip(scores, gold))
