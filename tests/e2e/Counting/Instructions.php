<?php

declare(strict_types=1);

namespace Tests\Counting;

use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\Testbed;

/** What a real worker executes for one Redis job that makes one query, as Valgrind counts it. */
final class Instructions
{
    /** Their difference leaves out starting and stopping. */
    private const SHORT_RUN = 100;
    private const LONG_RUN = 2100;

    public static function monitoredApp(): App
    {
        $app = new App([...Services::redisQueueEnv(), 'CACHE_STORE' => 'array']);
        Jobs::write($app, 'Queries', '\DB::select("select count(*) from failed_jobs where id = ?", [7]);');

        return $app;
    }

    /** The same application, with neither the package nor the extension. */
    public static function bareApp(): App
    {
        $app = self::monitoredApp()->write('bootstrap/cache/packages.php', '<?php return [];');
        $app->processEnv = ['PHP_INI_SCAN_DIR' => ''];

        return $app;
    }

    /** @return array{own: int, all: int} On the job's own thread, and on all threads. */
    public static function perJob(App $app, array $phpOptions = []): array
    {
        [$short, $long] = array_map(static fn(int $jobs) => self::byThread(
            $app,
            $jobs,
            $phpOptions,
        ), [
            self::SHORT_RUN,
            self::LONG_RUN,
        ]);

        return array_map(static fn(int $more) => intdiv($more, self::LONG_RUN - self::SHORT_RUN), [
            'own' => $long[0] - $short[0],
            'all' => array_sum($long) - array_sum($short),
        ]);
    }

    /** With `CALLGRIND_OUT` set, the profiles stay in that folder. */
    private static function byThread(App $app, int $jobs, array $phpOptions): array
    {
        $app->run("foreach (range(1, {$jobs}) as \$_) App\\Jobs\\Queries::dispatch()");
        $file = (getenv('CALLGRIND_OUT') ?: Testbed::folder()) . '/' . basename($app->path) . "-{$jobs}";
        $valgrind = ['valgrind', '--tool=callgrind', '--separate-threads=yes', "--callgrind-out-file={$file}"];
        $worker = [PHP_BINARY, ...$phpOptions, 'artisan', 'queue:work', '--quiet', "--max-jobs={$jobs}"];
        Process::run([...$valgrind, ...$worker], $app->path, $app->processEnv, 900)->succeeded();

        return array_map(
            static fn(string $profile) => (int) substr(strrchr(trim(file_get_contents($profile)), ' '), 1),
            glob("{$file}-*"),
        );
    }
}
