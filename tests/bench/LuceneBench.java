// LuceneBench ROWS FOLDER: for each line of input, prints the median microseconds for its top 10 with their
// URLs, and the number of those URLs. The index is one segment, and Lucene counts no more hits than it returns.
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TopScoreDocCollectorManager;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.QueryBuilder;

class LuceneBench {
    static final int ROUNDS = 15;
    static final int TOP = 10;
    static final float TITLE_WEIGHT = 3;
    static final long WARMING_NANOSECONDS = 15_000_000_000L;
    static final EnglishAnalyzer ANALYZER = new EnglishAnalyzer(CharArraySet.EMPTY_SET);

    static void index(Path rows, Directory folder) throws Exception {
        var config = new IndexWriterConfig(ANALYZER).setOpenMode(IndexWriterConfig.OpenMode.CREATE);
        try (var writer = new IndexWriter(folder, config)) {
            for (String row : Files.readString(rows).split("\036")) {
                String[] values = row.split("\037", -1);
                writer.addDocument(List.of(new StoredField("url", values[0]),
                                           new TextField("title", values[1], Field.Store.NO),
                                           new TextField("body", values[2], Field.Store.NO)));
            }
            writer.forceMerge(1);
        }
    }

    static Query inEitherField(Function<String, Query> in) {
        return new BooleanQuery.Builder()
            .add(new BoostQuery(in.apply("title"), TITLE_WEIGHT), Occur.SHOULD)
            .add(in.apply("body"), Occur.SHOULD)
            .build();
    }

    static Query parse(String line) {
        var builder = new QueryBuilder(ANALYZER);
        if (line.startsWith("\"")) {
            return inEitherField(field -> builder.createPhraseQuery(field, line));
        }
        Occur occur = line.contains(" OR ") ? Occur.SHOULD : Occur.MUST;
        var words = new BooleanQuery.Builder();
        for (String word : line.replace(" OR ", " ").split(" ")) {
            words.add(inEitherField(field -> builder.createBooleanQuery(field, word)), occur);
        }
        return words.build();
    }

    static List<String> topUrls(IndexSearcher searcher, String line) throws Exception {
        var stored = searcher.storedFields();
        var urls = new ArrayList<String>();
        for (var hit : searcher.search(parse(line), new TopScoreDocCollectorManager(TOP, TOP)).scoreDocs) {
            urls.add(stored.document(hit.doc).get("url"));
        }
        return urls;
    }

    public static void main(String[] arguments) throws Exception {
        Directory folder = FSDirectory.open(Path.of(arguments[1]));
        if (!DirectoryReader.indexExists(folder)) {
            index(Path.of(arguments[0]), folder);
        }
        var searcher = new IndexSearcher(DirectoryReader.open(folder));
        searcher.setQueryCache(null);
        List<String> lines = new BufferedReader(new InputStreamReader(System.in)).lines().toList();
        long[][] times = new long[lines.size()][ROUNDS];
        int[] found = new int[lines.size()];
        // Later rounds overwrite the times of earlier ones, so only those of the warmed code remain.
        long began = System.nanoTime();
        for (int round = 0; round < ROUNDS || System.nanoTime() - began < WARMING_NANOSECONDS; ++round) {
            for (int i = 0; i < lines.size(); ++i) {
                long start = System.nanoTime();
                found[i] = topUrls(searcher, lines.get(i)).size();
                times[i][round % ROUNDS] = System.nanoTime() - start;
            }
        }
        for (int i = 0; i < lines.size(); ++i) {
            Arrays.sort(times[i]);
            System.out.println(times[i][ROUNDS / 2] / 1000.0 + " " + found[i]);
        }
    }
}
