import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.analysis.util.*;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;
import org.w3c.dom.*;

/**
 * Search SYNONYMS ANALYZER TEXTS
 *
 * ANALYZER is the query analyzer of a Solr schema, which Lucene's own factories build; without its synonym and
 * boost filters it indexes each line of TEXTS. Prints what each line finds as a query, and the score.
 */
public class Search {
    /** Finds the factory that Solr calls "solr.Name", and gives SYNONYMS for any file. */
    record Loader(Path synonyms) implements ResourceLoader {
        public InputStream openResource(String name) throws IOException {
            return Files.newInputStream(synonyms);
        }

        public <T> Class<? extends T> findClass(String name, Class<T> kind) {
            List<Class<?>> known = new ArrayList<>(List.of(SolrSynonymParser.class));
            TokenizerFactory.availableTokenizers().forEach(one -> known.add(TokenizerFactory.lookupClass(one)));
            TokenFilterFactory.availableTokenFilters().forEach(one -> known.add(TokenFilterFactory.lookupClass(one)));
            known.removeIf(one -> !name.equals("solr." + one.getSimpleName()) && !name.equals(one.getName()));
            return known.get(0).asSubclass(kind);
        }

        public <T> T newInstance(String name, Class<T> kind) {
            throw new UnsupportedOperationException(name);
        }
    }

    static Analyzer analyzer(Loader loader, NodeList steps, boolean isQuery) throws IOException {
        CustomAnalyzer.Builder builder = CustomAnalyzer.builder(loader);
        for (int i = 0; i < steps.getLength(); i++) {
            Map<String, String> options = new HashMap<>();
            NamedNodeMap attributes = steps.item(i).getAttributes();
            for (int j = 0; j < attributes.getLength(); j++) {
                options.put(attributes.item(j).getNodeName(), attributes.item(j).getNodeValue());
            }
            String name = options.remove("class");
            if (i == 0) {
                builder.withTokenizer(loader.findClass(name, TokenizerFactory.class), options);
            } else if (isQuery || !name.matches(".*(Synonym|Boost).*")) {
                builder.addTokenFilter(loader.findClass(name, TokenFilterFactory.class), options);
            }
        }
        return builder.build();
    }

    public static void main(String[] args) throws Exception {
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        Loader loader = new Loader(Path.of(args[0]));
        Element schema = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(args[1]).getDocumentElement();
        NodeList steps = schema.getElementsByTagName("*");
        List<String> texts = Files.readAllLines(Path.of(args[2]));
        ByteBuffersDirectory index = new ByteBuffersDirectory();
        try (IndexWriter writer = new IndexWriter(index, new IndexWriterConfig(analyzer(loader, steps, false)))) {
            for (String text : texts) writer.addDocument(List.of(new TextField("text", text, Field.Store.YES)));
        }
        IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(index));
        QueryBuilder queries = new QueryBuilder(analyzer(loader, steps, true));
        queries.setAutoGenerateMultiTermSynonymsPhraseQuery(true);
        for (String text : texts) {
            for (ScoreDoc hit : searcher.search(queries.createBooleanQuery("text", text), 100).scoreDocs) {
                out.println(text + "\t" + searcher.doc(hit.doc).get("text") + "\t" + hit.score);
            }
        }
    }
}
