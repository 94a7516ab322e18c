export const coordinates = (name: string) =>
  `<groupId>shop</groupId><artifactId>${name}</artifactId><version>1</version>`;
const plugin = (name: string, version: string) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
const pom = (body: string) => `<project><modelVersion>4.0.0</modelVersion>${body}</project>`;
export const rootPom = (extra = '') =>
  pom(`${coordinates('root')}${extra}
    <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
    <dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.10.2</version></dependency></dependencies>
    <build><plugins>${plugin('surefire', '3.2.5')}${plugin('compiler', '3.13.0')}${plugin('resources', '3.3.1')}</plugins></build>`);
export const modulePom = (name: string, extra = '') =>
  pom(`<parent>${coordinates('root')}</parent><artifactId>${name}</artifactId>${extra}`);
export const testClass = (body: string) =>
  `package shop; import org.junit.jupiter.api.*;\nclass PriceTest {\n${body} }`;
export const TEST_FILE = 'src/test/java/shop/PriceTest.java';
