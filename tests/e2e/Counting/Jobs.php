<?php

declare(strict_types=1);

namespace Tests\Counting;

use Tests\Support\App;

final class Jobs
{
    public const RUNS_OUT_OF_MEMORY = 'ini_set("memory_limit", "64M"); for ($all = [];;) $all[] = str_repeat("x", 1 << 20);';

    /** Writes the job `App\Jobs\$name`. `$head` goes before the class, and `$members` inside it. */
    public static function write(
        App $app,
        string $name,
        string $handle,
        string $members = '',
        string $head = '',
    ): string {
        $app->write("app/Jobs/{$name}.php", <<<PHP
            <?php
            namespace App\\Jobs;
            use Illuminate\\Queue\\Middleware;
            use RuntimeException;
            {$head}
            class {$name} extends \\App\\Counting\\Base { {$members} public function handle() { {$handle} } }
            PHP);

        return "App\\Jobs\\{$name}";
    }

    /** Restarts the worker, as a process manager would, until the queue holds nothing. */
    public static function drain(App $app, string ...$options): void
    {
        for ($deadline = time() + 180; time() < $deadline;) {
            if ($app->work(...$options)->exitCode === 0 && $app->run('return Queue::size()') === 0) {
                return;
            }
        }
        throw new \RuntimeException("The queue did not empty:\n" . substr($app->log(), 0, 3000));
    }

    /** The package's own lines in the application's log. */
    public static function logged(App $app): array
    {
        return array_values(preg_grep('/^\[.*Queen Monitor: /', explode("\n", $app->log())));
    }
}
