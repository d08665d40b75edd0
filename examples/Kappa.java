// Cohen's kappa in Java, behind the protocol of `mlpaudit verify --command`:
//
//     mlpaudit verify --command 'java Kappa.java' --takes matrix --measure kappa

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;

public class Kappa {
    /** Rows are the truth. Sums are doubles, as their products would overflow a long. */
    static double kappa(long[][] matrix) {
        double rows = 0, right = 0, chance = 0;
        for (int i = 0; i < matrix.length; i++) {
            double truth = 0, predicted = 0;
            for (int j = 0; j < matrix.length; j++) {
                truth += matrix[i][j];
                predicted += matrix[j][i];
            }
            rows += truth;
            right += matrix[i][i];
            chance += truth * predicted;
        }
        return (rows * right - chance) / (rows * rows - chance);
    }

    /** The request's "matrix". With Jackson or Gson at hand, use that instead. */
    static long[][] matrixOf(String request) {
        String cells = request.substring(request.indexOf("[[") + 2, request.indexOf("]]"));
        return Arrays.stream(cells.replace(" ", "").split("\\],\\["))
            .map(row -> Arrays.stream(row.split(",")).mapToLong(Long::parseLong).toArray())
            .toArray(long[][]::new);
    }

    public static void main(String[] arguments) {
        new BufferedReader(new InputStreamReader(System.in)).lines().forEach(request -> {
            double value = kappa(matrixOf(request));
            System.out.println("{\"value\": " + (Double.isNaN(value) ? "null" : value) + "}");
        });
    }
}
