<?php

declare(strict_types=1);

namespace Tests\Bridge\Acting;

use Tests\Acting\ActingTestCase;
use Tests\Bridge\Support\InOneProcess;
use Tests\Support\Testbed;

final class BacklogTest extends ActingTestCase
{
    use InOneProcess;

    public function testWhatCannotBeLookedIntoSaysSo(): void
    {
        $app = $this->app(['REDIS_PORT' => Testbed::freePort()]);
        $app->write('config/queue.php', '<?php return ["connections" => ["closed" => ["driver" => "closed"]]];');
        $app->write('routes/console.php', <<<'PHP'
            <?php
            Queue::extend('closed', fn () => new class extends Illuminate\Queue\Connectors\NullConnector {
                public function connect(array $config) {
                    return new class extends Illuminate\Queue\NullQueue { public function pendingSize($queue = null) { return 12; } };
                }
            });
            PHP);

        $backlog = $app->json('queen:backlog', 'closed:default');
        $this->assertSame([12, [], false, null], [
            $backlog['pending'],
            $backlog['classes'],
            $backlog['looked_into'],
            $backlog['in_per_minute'],
        ]);
        foreach ([
            'closed:default' => 'cannot be looked into',
            'redsi:default' => 'There is no connection [redsi]',
            'sync:default' => 'has no queue',
            'redis:default' => 'cannot be read',
            '--within=soon' => 'must be a duration',
            'defualt' => 'no such queue: database:defualt holds no job, and no worker or setting names it. Did you mean database:default?',
            'DEFAULT' => 'Did you mean database:default?',
            'default' => 'No job is waiting',
        ] as $argument => $words) {
            $this->assertSays($app->artisan('queen:backlog', $argument)->text(), $words);
        }
    }
}
