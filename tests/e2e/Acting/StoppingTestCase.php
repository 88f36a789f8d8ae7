<?php

declare(strict_types=1);

namespace Tests\Acting;

use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Testbed;

abstract class StoppingTestCase extends ActingTestCase
{
    /** @return array{Process, string} */
    protected function silentServer(): array
    {
        $server = new Process([PHP_BINARY, Testbed::root() . '/tests/e2e/fixtures/silent-server.php']);

        return [$server, trim($this->eventually(static fn() => $server->output() ?: false))];
    }

    /** The UUID of the job that hangs in that way, once it does. */
    protected function stuck(App $app, string $way): string
    {
        $this->eventually(static fn() => $app->read("storage/steps-{$way}") !== '');

        return $this->eventually(
            static fn() => $app->json('queen:history', "--tag=way:{$way}")['now']['running'][0]['job_id'] ?? false,
        );
    }

    /** Each way in turn, with a plain job after it, on one worker. */
    protected function assertEachIsStopped(App $app, array $ways, array $sent): void
    {
        [$server, $address] = $this->silentServer();
        $list = var_export($ways, true);
        self::with(
            $app,
            "foreach ({$list} as \$at => \$way) { App\\Acting\\Stuck::dispatch(\$way, '{$address}'); Deliver::dispatch(\$at + 1, null); }",
        );
        $worker = $app->start('queue:work', '--stop-when-empty', '--timeout=0');

        foreach ($ways as $way) {
            $answer = self::answer($app, 'queen:stop', $this->stuck($app, $way), '--force');
            $this->assertSays(
                $answer['message'] ?? "{$way}: {$answer['error']}",
                'Stopped it at',
                'app/Acting/Stuck.php',
                'may still complete',
            );
            $this->assertSame('began,finally,', $app->read("storage/steps-{$way}"), $way);
        }

        $worker->wait()->succeeded();
        $this->assertSame(implode("\n", range(1, count($ways))) . "\n", $app->read('storage/ran'));
        $this->assertSame($sent, array_slice(explode("\n", trim($server->output())), 1));
        $this->assertSame([count($ways), 0], [self::failedCount($app), $app->run('return Queue::size()')]);
        $totals = $app->json('queen:jobs')['totals'];
        $this->assertSame([count($ways), count($ways), 0, 0], [
            $totals['failed'],
            $totals['processed'],
            $totals['retried'],
            $totals['crashed'],
        ]);
        $this->assertSame([], $app->json('queen:locks')['locks']);
    }
}
