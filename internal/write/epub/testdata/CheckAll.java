import com.adobe.epubcheck.tool.EpubChecker;

/** Runs EPUBCheck on each of the files that it is given. */
class CheckAll {
  public static void main(String[] files) {
    for (String file : files) {
      System.out.println(file);
      new EpubChecker().run(new String[] {"--locale", "en", file});
    }
  }
}
