<?php

declare(strict_types=1);

namespace Tests\Secrets;

use Tests\Dashboard\DashboardTestCase;
use Tests\Dashboard\Visitor;
use Tests\Support\App;

/** Every secret of these tests has the word "planted" in it. */
abstract class SecretsTestCase extends DashboardTestCase
{
    protected const METRICS_TOKEN = '0123456789abcdef0123456789abcdef';

    /**
     * What each command prints, as text and as JSON.
     *
     * @param list<string> $commands With their arguments, separated by spaces.
     */
    protected function printed(App $app, array $commands): array
    {
        $printed = [];
        foreach ($commands as $command) {
            foreach (['-v', '--json'] as $option) {
                $printed["{$command} {$option}"] = $app->artisan(...explode(' ', $command), ...[$option])->text();
            }
        }

        return $printed;
    }

    /** Each page as HTML and as JSON, the metrics and the health URL. */
    protected function served(App $app, string ...$morePages): array
    {
        [$visitor, $served] = [new Visitor($app->serve()), []];
        foreach ([...self::PAGES, ...$morePages] as $page) {
            $served["{$page} as JSON"] = $visitor->get("/queen{$page}", Visitor::JSON)->body;
            $served[$page] = $visitor->get("/queen{$page}")->body;
            $this->assertSame(200, $visitor->status, $page);
        }
        foreach (['/metrics', '/up'] as $page) {
            $served[$page] = $visitor->get("/queen{$page}", ['Authorization: Bearer ' . self::METRICS_TOKEN])->body;
            $this->assertContains($visitor->status, [200, 503], $page);
        }

        return $served;
    }

    /** The spool, the store, the history and the cache, with each packed value decoded. */
    protected function stored(App $app): array
    {
        $stored = [];
        $files = new \RecursiveDirectoryIterator("{$app->path}/storage", \FilesystemIterator::SKIP_DOTS);
        foreach (new \RecursiveIteratorIterator($files) as $path => $file) {
            // Laravel's own log has its exceptions as they were thrown.
            if ($file->isFile() && $file->getFilename() !== 'laravel.log') {
                $stored[$path] = self::withUnpacked(file_get_contents($path));
            }
        }
        $stored['our lines in the log'] = implode("\n", preg_grep('/^\[[^\]]+\] \w+\.\w+: (Queen Monitor|queen:)/', explode(
            "\n",
            $app->log(),
        )));

        return $stored;
    }

    protected function assertNothingPlantedIn(array $texts): void
    {
        $found = [];
        foreach ($texts as $where => $text) {
            if (preg_match('/.{0,80}planted.{0,40}/is', $text, $match) === 1) {
                $found[] = "{$where}: " . mb_scrub($match[0]);
            }
        }
        $this->assertSame([], $found);
    }

    /** A packed value is base64 that begins with "QM". */
    private static function withUnpacked(string $bytes): string
    {
        preg_match_all('~UU0[A-Za-z0-9+/]+~', $bytes, $values);

        return $bytes . implode("\n", array_map(base64_decode(...), array_unique($values[0])));
    }
}
