"""Packaging. The tools' settings are in pyproject.toml."""

from pathlib import Path

from setuptools import find_packages, setup

CLUSTER = ["dask[distributed]"]
EXPERIMENTS = ["matplotlib>=3.7", "scipy", "udtools==0.2.9"]
LESSONS = ["ipykernel", "jupytext", "matplotlib>=3.7", "nbclient"]  # enough to execute them

setup(
    name="dcnet",
    version="0.1.0",
    description="Tree-structured neural networks on DyNet: tag, parse and classify text.",
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.11",
    packages=find_packages(include=["dcnet", "dcnet.*", "parsers", "parsers.*"]),
    package_data={
        "dcnet": ["py.typed"],
        "dcnet.bundled": ["*.dcnet", "*.md"],
        "dcnet.views": ["*.html"],
        "parsers": ["py.typed"],
    },
    install_requires=[
        "click>=8.2",
        "dynet38==2.2",
        "nltk>=3.8",
        "numpy>=2.0",
        "platformdirs>=4",
        "regex>=2024.4",
        "safetensors>=0.4",
        "tqdm>=4.66",
    ],
    extras_require={
        "cluster": CLUSTER,
        "experiments": EXPERIMENTS,
        "notebooks": ["jupyterlab", *LESSONS],
        "test": [
            "hypothesis",
            "playwright",
            "pytest",
            *CLUSTER,
            *EXPERIMENTS,
            *LESSONS,
        ],
        "lint": ["import-linter", "mypy", "ruff", "types-regex", "types-tqdm"],
    },
    entry_points={"console_scripts": ["dcnet = dcnet.cli.main:main"]},
)
