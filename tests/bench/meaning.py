"""Measures the search by meaning, with a real model, and the scan over a million vectors."""

import contextlib
import json
import os
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

import corpus
from harness import Report, output_of
from relevance import ds_rankings, first_percent, mean_average_precision, ndcg_at_10, read_collection, read_questions
from webserver import free_port

LEAST_MAP = {"cranfield": 0.36, "cisi": 0.27, "med": 0.68}
NONSENSE = ["xqzjv blorft", "asdfgh", "qwrtpsd fghjkl", "kjhsdf lkjwer oiuxcv", "flibbertigibbet snorkelwax", "zzqzzq"]


@contextlib.contextmanager
def model_server(folder: Path) -> Iterator[list[str]]:
    """Gives the options with which the tools use the server."""
    port = free_port()
    command = [str(folder / "env/bin/llama-server"), "-m", str(folder / "minilm.gguf"), "--embeddings", "-ub", "512",
               "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            output_of("curl", "-sf", "--retry", "8", "--retry-all-errors", f"http://127.0.0.1:{port}/health")
            yield ["-o", f"Embed http://127.0.0.1:{port} minilm", "-o", "EmbedTimeOut 10"]
        finally:
            server.terminate()


# These stores are kept from run to run, because only changed passages are embedded again.
def embedded_collection(report: Report, name: str, embed: list[str]) -> None:
    if (collection := read_collection(name)) is None:
        return
    pages, texts, relevant = collection
    store = f"{name}-vectors"
    records = "\n".join(json.dumps({"url": url, "fields": {"title": title, "body": body}}) for url, title, body in pages)
    output_of("ds-index", "-d", store, *embed, given=output_of("ds-embed", "-d", store, *embed, given=records))
    ours = ds_rankings(store, texts, "--loose", "-n1000")
    print(f"{name} with meaning: nDCG@10 {ndcg_at_10(ours, relevant):.3f}")
    report.target("MAP", round(mean_average_precision(ours, relevant), 3), least=LEAST_MAP[name])


def embedded_manual(report: Report, embed: list[str]) -> None:
    corpus.build_manuals(Path("manuals"))
    folder = Path("manuals/apache/en").resolve()
    output_of("ds-run", "-q", "-d", "apache-words", str(folder))
    output_of("ds-run", "-q", "-d", "apache-vectors", *embed, str(folder))
    rows = [row for row in read_questions() if row[0] == "apache"]
    stored = map(json.loads, output_of("ds-list", "--stored", "--fields", "-d", "apache-words").splitlines())
    titles = [(page["fields"]["title"], page["url"]) for page in stored if "title" in page.get("fields", {})]

    def figures(store: str) -> tuple[float, float]:
        rankings = ds_rankings(store, [question for _, question, _ in rows], "--loose", "-n3")
        right = [any((folder / page).as_uri() in ranking for page in row[2].split()) for row, ranking in zip(rows, rankings)]
        wanted = [{url for other, url in titles if other == title} for title, _ in titles]
        return 100 * statistics.mean(right), first_percent(ds_rankings(store, [title for title, _ in titles], "--loose", "-n1"), wanted)

    (by_words, titles_by_words), (by_both, titles_by_both) = figures("apache-words"), figures("apache-vectors")
    print(f"The Apache manual, {len(rows)} questions; by words alone {by_words:.1f}%, and {titles_by_words:.1f}% of titles")
    report.target("percent with a right page in the top three", by_both, least=90)
    report.target("percent of titles at rank 1", titles_by_both, least=titles_by_words)
    report.target("nonsense queries that find something", sum(map(bool, ds_rankings("apache-vectors", ["host", *NONSENSE], "--loose")[1:])), most=0)


def search_by_meaning(report: Report) -> None:
    folder = Path(os.environ.get("DS_TEST_MODEL", "../model"))
    if not (folder / "minilm.gguf").exists():
        print("meaning: left out, since there is no embedding model")
        return
    with model_server(folder) as embed:
        for name in LEAST_MAP:
            embedded_collection(report, name, embed)
        embedded_manual(report, embed)


def million_vectors(report: Report) -> None:
    shutil.rmtree("vectors", ignore_errors=True)
    milliseconds, recall, size = map(float, output_of("vector-bench", "vectors").split())
    shutil.rmtree("vectors")
    print("A million random vectors of 384 dimensions, on one core")
    report.target("milliseconds for a search", milliseconds, most=20)
    report.target("recall@10 against exact floats", recall, least=0.95)
    report.target("bytes of index for a passage", size, most=500)
