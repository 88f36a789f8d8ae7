<?php

declare(strict_types=1);

namespace Tests\Counting;

use Tests\Support\App;
use Tests\Support\TestCase;

abstract class PruneTestCase extends TestCase
{
    protected function workedApp(array $env): App
    {
        $app = $this->app($env);
        [$good, $other] = [Jobs::write($app, 'Good', ''), Jobs::write($app, 'Other', '')];
        $bad = Jobs::write($app, 'Bad', 'throw new RuntimeException();');
        $app->run(
            "Queue::bulk([new {$good}(), new {$good}(), new {$bad}()], '', 'mail'); {$good}::dispatch(); Queue::pushOn('eu:reports', new {$other}())",
        );
        $app->work('--queue=mail,default,eu:reports');

        return $app;
    }
}
