<?php

declare(strict_types=1);

namespace Tests\Platforms;

use Tests\Support\App;
use Tests\Support\TestCase;

abstract class PlatformTestCase extends TestCase
{
    /** Jobs wait, run, fail, are found, are retried and run again, and each report says so. */
    protected function assertMonitors(App $app): void
    {
        $app->run('foreach ([1, 2, 3] as $number) App\History\Order::dispatch($number);
            App\History\Order::dispatch(4, ["Gateway is down"]);
            App\History\Order::dispatch(5)->delay(600);');
        $this->assertQueueHolds($app, pending: 4, delayed: 1);

        $app->work()->succeeded();
        $this->assertOutcomes($app, ['processed' => 3, 'failed' => 1]);
        $this->assertQueueHolds($app, pending: 0, delayed: 1);
        [$attempt] = $app->json('queen:history', '--tag=order:4')['attempts'];
        $this->assertSame(['failed', 'Gateway is down'], [$attempt['outcome'], $attempt['message']]);

        $app->write('storage/mended', '');
        $this->assertSame(1, $app->json('queen:retry', '--message=gateway', '--force')['retried']);
        $app->work()->succeeded();
        $this->assertOutcomes($app, ['processed' => 4, 'failed' => 1]);
        $this->assertStringNotContainsString('Queen Monitor: ', $app->log());
    }

    protected function assertOutcomes(App $app, array $outcomes): void
    {
        $this->eventually(fn() => $this->assertSame(['App\History\Order' => $outcomes], $app->outcomes()), 30);
    }

    protected function assertQueueHolds(App $app, int $pending, int $delayed): void
    {
        $queue = array_column($app->json('queen:queues')['queues'], null, 'queue')['default'];

        $this->assertSame([null, $pending, $delayed], [$queue['error'], $queue['pending'], $queue['delayed']]);
    }
}
