<?php

declare(strict_types=1);

namespace Tests\Cures;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Alerts\AlertTestCase;
use Tests\Failures\AssertsWords;

final class FailuresTest extends AlertTestCase
{
    use AssertsWords;

    #[TestWith(['Mend the cause and deploy', '--tries=0', 'processed'])]
    #[TestWith(['give the workers a lower --tries', '--tries=2', 'failed'])]
    public function testAPoisonJobEndsByEitherCure(string $cure, string $tries, string $outcome): void
    {
        $job = '<?php namespace App; class Resize extends Failures\Mishap { %s }';
        $app = $this->alerting(['DB_QUEUE_RETRY_AFTER' => 0, 'QUEEN_MONITOR_ALERT_POISON_CRASHES' => 2]);
        $app->write('app/Resize.php', sprintf($job, ''))->run(
            'App\Resize::dispatch("memory"); App\Failures\Mishap::dispatch()',
        );
        $app->work('--tries=0');
        $app->work('--tries=0');
        $said = array_column($this->judgement($app)['findings'], 'cure', 'kind')['poison_job'];
        $this->assertSays($said, $cure);
        preg_match('/php artisan (.+)/', $said, $command);
        $this->assertSame(2, substr_count($app->artisan(...explode(' ', $command[1]))->output(), 'out of memory'));

        $app->write('app/Resize.php', sprintf($job, $outcome === 'processed' ? 'function handle(): void {}' : ''));
        $app->work($tries)->succeeded();

        $this->assertNotContains('poison_job', array_column($this->judgement($app)['findings'], 'kind'));
        $this->assertEquals(
            ['App\Resize' => ['crashed' => 2, $outcome => 1], 'App\Failures\Mishap' => ['processed' => 1]],
            $app->outcomes(),
        );
    }

    #[Group('release')]
    public function testAJobThatRanPastRetryAfterRunsOnceWhenThatIsRaised(): void
    {
        $app = $this->alerting(['DB_QUEUE_RETRY_AFTER' => 1]);
        $holdOneBesideASecondWorker = function () use ($app): void {
            array_map(unlink(...), glob("{$app->path}/storage/{holding,let-go}", GLOB_BRACE));
            $app->run('App\Failures\Mishap::dispatch("hold")');
            $first = $this->holdingWorker($app, '--stop-when-empty');
            sleep(2);
            $app->work();
            $app->write('storage/let-go', '');
            $first->wait();
        };
        $holdOneBesideASecondWorker();
        $this->assertSays($app->json('queen:failures')['groups'][0]['explanation'], 'Raise retry_after');

        $app->env(['DB_QUEUE_RETRY_AFTER' => 90]);
        $holdOneBesideASecondWorker();

        $this->assertEquals(['App\Failures\Mishap' => ['processed' => 2, 'failed' => 1]], $app->outcomes());
    }
}
