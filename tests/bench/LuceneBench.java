// LuceneBench ROWS FOLDER: prints the median microseconds for the top 10 of each line of input.
// Title and body are one field, in one segment, which is the least work for Lucene.
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.QueryBuilder;

class LuceneBench {
    static final int RUNS = 201;
    static final long WARMING_NANOSECONDS = 10_000_000_000L;
    static final EnglishAnalyzer ANALYZER = new EnglishAnalyzer(CharArraySet.EMPTY_SET);

    static void index(Path rows, Directory folder) throws Exception {
        var config = new IndexWriterConfig(ANALYZER).setOpenMode(IndexWriterConfig.OpenMode.CREATE);
        try (var writer = new IndexWriter(folder, config)) {
            for (String row : Files.readString(rows).split("\036")) {
                String text = row.substring(row.indexOf('\037')).replace('\037', ' ');
                writer.addDocument(List.of(new TextField("text", text, Field.Store.NO)));
            }
            writer.forceMerge(1);
        }
    }

    static Query parse(String line) {
        var builder = new QueryBuilder(ANALYZER);
        if (line.startsWith("\"")) {
            return builder.createPhraseQuery("text", line);
        }
        Occur occur = line.contains(" OR ") ? Occur.SHOULD : Occur.MUST;
        return builder.createBooleanQuery("text", line.replace(" OR ", " "), occur);
    }

    static double microseconds(IndexSearcher searcher, String line) throws Exception {
        long[] times = new long[RUNS];
        for (int run = 0; run < RUNS; ++run) {
            long start = System.nanoTime();
            if (searcher.search(parse(line), 10).scoreDocs.length != 10) {
                throw new IllegalStateException("too few hits for " + line);
            }
            times[run] = System.nanoTime() - start;
        }
        Arrays.sort(times);
        return times[RUNS / 2] / 1000.0;
    }

    public static void main(String[] arguments) throws Exception {
        Directory folder = FSDirectory.open(Path.of(arguments[1]));
        index(Path.of(arguments[0]), folder);
        var searcher = new IndexSearcher(DirectoryReader.open(folder));
        List<String> lines = new BufferedReader(new InputStreamReader(System.in)).lines().toList();
        for (long start = System.nanoTime(); System.nanoTime() - start < WARMING_NANOSECONDS;) {
            for (String line : lines) {
                microseconds(searcher, line);
            }
        }
        for (String line : lines) {
            System.out.println(microseconds(searcher, line));
        }
    }
}
