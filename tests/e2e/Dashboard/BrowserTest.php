<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

final class BrowserTest extends TestCase
{
    /** As a queue, a tag and a message, it must stay text in pages and in links. */
    private const AWKWARD = '<img src=x> "é"/..?a=1&b#%2F\\';

    public function testChromiumToursEveryPageAgainstRealWorkers(): void
    {
        Process::run([Testbed::root() . '/bin/setup', 'browser'], seconds: 900)->succeeded();
        $app = $this->app(['DB_QUEUE_RETRY_AFTER' => 3600]);
        $awkward = var_export(self::AWKWARD, true);
        $app->artisan('queue:restart')->succeeded();
        $app->run(<<<PHP
            foreach (range(1, 12) as \$n) App\\Dashboard\\Ship::dispatch()->onQueue(\$n > 4 ? 'default' : {$awkward});
            foreach (range(1, 2) as \$n) App\\Dashboard\\Charge::dispatch({$awkward});
            App\\Dashboard\\Ship::dispatch([], base_path('never'))->onQueue('slow')
            PHP);
        $app->start('queue:work', '--sleep=0.2', '--queue=default,' . self::AWKWARD);
        $app->start('queue:work', '--queue=slow', '--timeout=3000');
        $app->write('routes/console.php', <<<'PHP'
            <?php
            Artisan::command('ship {tag}', function (string $tag) { App\Dashboard\Ship::dispatch([$tag]); });
            PHP);
        $this->eventually(static fn() => $app->json('queen:jobs')['totals']['attempts'] === 18);

        $tour = Process::run(
            ['node', __DIR__ . '/tour.cjs'],
            $app->path,
            [
                'NODE_PATH' => dirname(Testbed::libraries()) . '/browser/node_modules',
                'SITE' => $app->serve(),
                'PHP' => PHP_BINARY,
                'AWKWARD' => self::AWKWARD,
            ],
            seconds: 600,
        );

        $this->assertSame(0, $tour->exitCode, $tour->text());
        $this->assertStringContainsString('The tour is complete.', $tour->output());
    }
}
