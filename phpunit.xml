<?xml version="1.0" encoding="UTF-8"?>
<phpunit bootstrap="tests/e2e/bootstrap.php" cacheDirectory="target/phpunit" failOnRisky="true" failOnWarning="true"
         failOnSkipped="true" displayDetailsOnTestsThatTriggerWarnings="true">
    <testsuites>
        <testsuite name="hazards">
            <directory suffix=".phpt">tests/phpt</directory>
        </testsuite>
        <testsuite name="e2e">
            <directory>tests/e2e</directory>
        </testsuite>
    </testsuites>
</phpunit>
