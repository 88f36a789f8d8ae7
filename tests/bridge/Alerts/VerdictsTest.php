<?php

declare(strict_types=1);

namespace Tests\Bridge\Alerts;

/** Cases in which a monitor is easily green, or quiet, or blames the wrong thing. */
final class VerdictsTest extends AlertTestCase
{
    public function testThreeHundredQueuesThatLoseTheirWorkerMakeOneMessageEachWay(): void
    {
        $app = $this->alerting(['QUEEN_WAIT_THRESHOLD' => 9000]);
        $queues = '--queue=' . implode(',', array_map(static fn($n) => "t{$n}", range(1, 300)));
        $app->work($queues)->succeeded();
        $app->run('
            DB::transaction(fn () => array_map(fn ($n) => Queue::pushOn("t{$n}", new App\Queues\Chore), range(1, 300)));
            DB::table("jobs")->update(["available_at" => time() - 600])');

        $this->check($app);
        $this->check($app, minutesOn: 6);
        $app->run('DB::table("jobs")->delete()');
        $this->check($app, minutesOn: 7);

        $this->assertTold(['No worker serves 300 queues', 'Recovered: No worker serves 300 queues']);
        $events = array_count_values($this->events($app));
        $this->assertSame(['QueueHasNoWorkers' => 300, 'AlertRecovered' => 300], $events);
    }

    public function testAConnectionThatDoesNotExistIsAnErrorEverywhere(): void
    {
        $app = $this->alerting(['QUEUE_CONNECTION' => 'rediss']);

        foreach (['queen:status', 'queen:check', 'queen:doctor'] as $command) {
            $run = $app->artisan($command);
            $this->assertSame(1, $run->exitCode, $run->text());
            $this->assertStringContainsString('QUEUE_CONNECTION is "rediss"', $run->text());
        }
    }
}
