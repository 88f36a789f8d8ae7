<?php

declare(strict_types=1);

namespace Tests\Bridge\Metrics;

use Tests\Bridge\Support\InOneProcess;
use Tests\Metrics\Scrape;
use Tests\Support\TestCase;

final class PageTest extends TestCase
{
    use InOneProcess;

    public function testHorizonNamesHaveHorizonsMeanings(): void
    {
        $app = $this->app(Scrape::ENV);
        $app->run('foreach (["nothing", "release once", "throw"] as $does) Queue::push(new App\Queues\Chore($does))');
        $app->work('--tries=2')->succeeded();
        $app->run('Queue::push(new App\Queues\Chore); Queue::later(600, new App\Queues\Chore)');
        $site = $app->serve();
        $this->assertSame([], (new Scrape($site))->samples('horizon_'));

        $app->env(['QUEEN_MONITOR_HORIZON_NAMES' => 'true']);
        $this->assertSame(
            [
                'horizon_queue_processed_total{queue="default"}' => 2,
                'horizon_queue_retried_total{queue="default"}' => 2,
                'horizon_queue_failed_total{queue="default"}' => 1,
                'horizon_job_failed_total{job_class="App\\\\Queues\\\\Chore"}' => 1,
                'horizon_queue_length{connection="database",queue="default"}' => 1,
            ],
            (new Scrape($site))->samples(
                'horizon_queue_pro',
                'horizon_queue_ret',
                'horizon_queue_fai',
                'horizon_job_failed',
                'horizon_queue_length',
                'horizon_up',
            ),
        );

        $app->write(
            'routes/web.php',
            '<?php app()->instance("Laravel\Horizon\Contracts\MasterSupervisorRepository", collect(["a", "b"]));',
        );
        $this->assertSame(
            ['horizon_up' => 1, 'horizon_master_supervisors' => 2],
            (new Scrape($app->serve()))->samples('horizon_up', 'horizon_master'),
        );
    }
}
