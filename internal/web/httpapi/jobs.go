package httpapi

import "github.com/flowledger/flowledger/api"

func jobRoutes() []*route {
	return tagged("Jobs",
		command("POST /v1/jobs/activate", "activateJobs", "Lease jobs of one type, waiting for some if asked to",
			activateJobs),
		withIDAndBody("POST /v1/jobs/{id}/renew", "renewJob", "Make a lease last longer", api.Service.RenewJob),
		withIDAndBody("POST /v1/jobs/{id}/complete", "completeJob", "Report a job's result",
			api.Service.CompleteJob).repeatable(),
		withIDAndBody("POST /v1/jobs/{id}/fail", "failJob", "Use up an attempt, or throw an error",
			api.Service.FailJob).repeatable(),
	)
}

func activateJobs(c *call, request api.ActivateJobs) (api.Page[api.Job], error) {
	if request.Wait != "" {
		stop, err := c.beginWaiting()
		if err != nil {
			return api.Page[api.Job]{}, err
		}
		defer stop()
	}
	jobs, err := c.session.ActivateJobs(c.ctx, request)
	return pageOf(jobs), err
}
