<?php

declare(strict_types=1);

namespace Tests\Tags;

use Tests\Support\App;
use Tests\Support\TestCase;

abstract class RecordedJobsTestCase extends TestCase
{
    protected function dispatch(App $app, array $tags, string $action = 'finish'): void
    {
        $app->run('dispatch(new App\Tags\TaggedJob(...' . var_export([$tags, $action], true) . '))');
    }

    protected function statuses(App $app, string $tag): array
    {
        return array_column($app->json('queen:tags', 'show', $tag)['jobs'], 'status');
    }
}
