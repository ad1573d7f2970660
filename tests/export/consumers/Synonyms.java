import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.core.WhitespaceTokenizer;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.synonym.*;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.*;

/**
 * Synonyms FILE whitespace|standard|stemming [TEXTS]
 *
 * Without TEXTS, prints each mapping that Lucene parses. With them, indexes each line as a document, and
 * prints the documents that each line finds as a query.
 */
public class Synonyms {
    static final PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);

    static Analyzer analyzer(String kind, SynonymMap map) {
        return new Analyzer() {
            protected TokenStreamComponents createComponents(String field) {
                boolean plain = kind.equals("whitespace");
                Tokenizer source = plain ? new WhitespaceTokenizer() : new StandardTokenizer();
                TokenStream stream = plain ? source : new LowerCaseFilter(source);
                if (kind.equals("stemming")) stream = new PorterStemFilter(stream);
                if (map != null) stream = new SynonymGraphFilter(stream, map, false);
                return new TokenStreamComponents(source, stream);
            }
        };
    }

    public static void main(String[] args) throws Exception {
        SolrSynonymParser parser = new SolrSynonymParser(true, true, analyzer(args[1], null)) {
            public void add(CharsRef from, CharsRef to, boolean keepOriginal) {
                if (args.length == 2) out.println((from + "\t" + to).replace(SynonymMap.WORD_SEPARATOR, ' '));
                super.add(from, to, keepOriginal);
            }
        };
        parser.parse(Files.newBufferedReader(Path.of(args[0])));
        SynonymMap map = parser.build();
        if (args.length == 2) return;

        List<String> texts = Files.readAllLines(Path.of(args[2]));
        ByteBuffersDirectory index = new ByteBuffersDirectory();
        try (IndexWriter writer = new IndexWriter(index, new IndexWriterConfig(analyzer(args[1], null)))) {
            for (String text : texts) writer.addDocument(List.of(new TextField("text", text, Field.Store.YES)));
        }
        IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(index));
        QueryBuilder queries = new QueryBuilder(analyzer(args[1], map));
        for (String text : texts) {
            for (ScoreDoc hit : searcher.search(queries.createBooleanQuery("text", text), 100).scoreDocs) {
                out.println(text + "\t" + searcher.doc(hit.doc).get("text"));
            }
        }
    }
}
